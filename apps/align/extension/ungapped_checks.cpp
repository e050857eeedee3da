// From candidates to the stretches of their diagonals that match.
#include "align/extension/ungapped_checks.hpp"

#include <vector>

#include <weft/pipeline/stage.hpp>

#include "align/batch/checked.hpp"
#include "align/extension/modules.hpp"

namespace gpualign {
namespace {

/// Emits each candidate's Segment, or else the Candidates that pass a glance.
template <class Out>
class Extend final : public weft::Stage<Candidate, weft::Channel<Out>> {
 public:
  static std::vector<weft::Variant> variants() { return UngappedExtension::variants(); }

  Extend(const Context& context, Strategies schedule)
      : context_(context),
        rule_(context, kGlances ? UngappedExtender::kGlance : UngappedExtender::kWhole),
        schedule_(std::move(schedule)) {}

 private:
  static constexpr bool kGlances = std::is_same_v<Out, Candidate>;

  void fire(std::span<Candidate> candidates) override {
    rays_.resize(2 * candidates.size());
    reaches_.resize(rays_.size());
    const ReadLayout reads = context_.layout();
    for (std::size_t i = 0; i < candidates.size(); ++i)
      rule_.aim(candidates[i], reads, &rays_[2 * i]);
    this->count(
        compute(UngappedExtension(context_.bases().bytes(), context_.reference().bases().bytes(),
                                  rule_.scores(), rays_, reaches_),
                schedule_));
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      if constexpr (kGlances) {
        if (rule_.passes_glance(&reaches_[2 * i])) this->emit(candidates[i]);
      } else {
        this->emit(rule_.join(candidates[i], &reaches_[2 * i]));
      }
    }
  }

  const Context& context_;
  const UngappedExtender rule_;
  const Strategies schedule_;
  std::vector<Ray> rays_;
  std::vector<Reach> reaches_;
};

}  // namespace

void add_ungapped_checks(weft::Registry& registry) {
  registry.add("ungapped_check", checked_entry<Extend<Segment>, Segment>())
      .add("short_extension", checked_entry<Extend<Candidate>, Candidate>());
}

}  // namespace gpualign
