// The `choose_placement` kernel. From the placements of a fragment, it emits each mapped read's
// primary alignment record, and then those of its other parts and alternative placements.
#include <algorithm>
#include <iterator>

#include <weft/pipeline/aggregate.hpp>

#include "align/batch/placements.hpp"
#include "align/mapq/fragment.hpp"
#include "align/mapq/modules.hpp"
#include "align/mapq/tandem_copies.hpp"

namespace gpualign {
namespace {

class Choose final : public weft::Aggregate<Placement, weft::Channel<AlignmentRecord>> {
 public:
  explicit Choose(const Context& context) : context_(context), fragment_(context) {}

 private:
  void gather(std::uint32_t /*fragment*/, std::span<Placement> placements) override {
    fragment_.weigh(placements);
    weigh_tandem_copies();
    for (const std::size_t which : {0, 1}) {
      const Fragment::Mate& mate = fragment_.mate(which);
      if (!mate.chosen) continue;
      AlignmentRecord record = fragment_.record(which);
      parts_.clear();
      others_.clear();
      if (mate.all.size() > 1) {
        fragment_.add_parts(which, parts_);
        list_others(mate);
      }
      record.parts = static_cast<std::uint32_t>(parts_.size());
      record.others = static_cast<std::uint32_t>(others_.size());
      emit(record);
      for (const AlignmentRecord& part : parts_) emit(part);
      for (const Placement& other : others_) emit(AlignmentRecord{other});
    }
  }

  /// Whether the search may have missed a nearby locus that is as good as the chosen one.
  bool may_have_missed_copy(const Fragment::Mate& mate) const {
    constexpr Phred kMinUnseenWeight = -40 * kPhred;
    if (!mate.chosen || context_.chained[mate.placement().read]) return false;
    const Placement& chosen = mate.placement();
    const int loss = error_free_adjusted_score(context_, chosen) - chosen.adjusted_score;
    return is_in_a_tandem_repeat(context_, chosen, mate.all) ||
           mate.unseen_weight > mate.choices[*mate.chosen].weight + kMinUnseenWeight ||
           depth_within(context_, chosen) * context_.options.substitution() <= loss;
  }

  void weigh_tandem_copies() {
    with_copies_.clear();
    for (const std::size_t which : {0, 1}) {
      const Fragment::Mate& mate = fragment_.mate(which);
      if (may_have_missed_copy(mate)) add_tandem_copies(context_, mate.placement(), with_copies_);
    }
    if (with_copies_.empty()) return;
    for (const std::size_t which : {0, 1})
      std::ranges::copy(fragment_.mate(which).all, std::back_inserter(with_copies_));
    fragment_.weigh(with_copies_);
  }

  /// Collects the alternative placements to report. As in bwa, they must score at least 80% of the
  /// chosen one, and XA lists at most five, or 200 if one of them is on an ALT contig.
  void list_others(const Fragment::Mate& mate) {
    constexpr std::size_t kFew = 5;
    constexpr std::size_t kFewWithAlts = 200;
    const SecondaryOutput wanted = context_.options.secondary_output;
    const bool all = wanted == SecondaryOutput::all;
    if (all && fragment_.is_proper()) return;
    const Placement& chosen = mate.placement();
    for (const Placement& other : mate.all) {
      const auto is_this = [&](const AlignmentRecord& part) {
        return part.placement.span == other.span && part.placement.reverse == other.reverse;
      };
      if (&other != &chosen &&
          (all || std::int64_t{5} * other.score >= std::int64_t{4} * chosen.score) &&
          compete(other, chosen, context_.length(chosen.read)) &&
          reaches(context_, other, context_.options.min_score) &&
          std::ranges::none_of(parts_, is_this)) {
        others_.push_back(other);
      }
    }
    if (all || others_.size() <= kFew) return;
    if (wanted == SecondaryOutput::secondary) return others_.resize(kFew);
    if (others_.size() > kFewWithAlts || !is_on_alt_contig(context_, others_.back()))
      others_.clear();
  }

  const Context& context_;
  Fragment fragment_;
  std::vector<Placement> with_copies_;
  std::vector<AlignmentRecord> parts_;
  std::vector<Placement> others_;
};

}  // namespace

void add_choice(weft::Registry& registry) {
  registry.add("choose_placement", weft::entry_for<Choose, Context>());
}

}  // namespace gpualign
