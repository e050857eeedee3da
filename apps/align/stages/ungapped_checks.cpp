// From candidates to the stretches of their diagonals that match.
#include <algorithm>
#include <vector>

#include <weft/pipeline/stage.hpp>

#include "align/io/limits.hpp"
#include "align/kernels/ungapped_extension.hpp"
#include "align/stages/checked.hpp"
#include "align/stages/modules.hpp"

namespace gpualign {
namespace {

/// Extends each candidate's seed to the left and to the right.
template <class Out>
class BothWays : public weft::Stage<Candidate, weft::Channel<Out>> {
 public:
  static std::vector<weft::Variant> variants() { return UngappedExtension::variants(); }

  BothWays(const Context& context, Strategies schedule)
      : context_(context), schedule_(std::move(schedule)) {}

 protected:
  /// Goes at most `limit` bases each way, and visits each candidate with its segment.
  template <class Visit>
  void extend(std::span<const Candidate> candidates, Position limit, Visit visit) {
    const int seed = context_.index().shape().length();
    const PackedBases& reference = context_.reference().bases();
    rays_.resize(2 * candidates.size());
    reaches_.resize(rays_.size());
    for (Ray* ray = rays_.data(); const auto& [read, anchor, diagonal, reverse] : candidates) {
      const Position start = context_.start(read, reverse);
      const Position begin = std::max({Position{0}, -diagonal, anchor - limit});
      const Position end = std::min(
          {Position{context_.length(read)}, reference.size() - diagonal, anchor + seed + limit});
      *ray++ = {start + anchor, start + begin, diagonal - start};
      *ray++ = {start + anchor + seed, start + end, diagonal - start};
    }
    const Options& options = context_.options;
    const UngappedScores scores{options.match, options.mismatch, options.clip,
                                kDropOff * options.substitution()};
    this->count(compute(UngappedExtension(context_.bases(), reference, scores, rays_, reaches_),
                        schedule_));

    for (const Reach* reach = reaches_.data(); const Candidate& candidate : candidates) {
      const Reach left = *reach++;
      const Reach right = *reach++;
      const auto& [read, anchor, diagonal, reverse] = candidate;
      visit(candidate,
            Segment{read, anchor, diagonal, anchor - left.length, anchor + seed + right.length,
                    left.score + seed * options.match + right.score,
                    static_cast<std::int16_t>(std::max(left.deepest_dip, right.deepest_dip)),
                    reverse});
    }
  }

  const Context& context_;

 private:
  static constexpr int kDropOff = 4;  ///< in substitutions

  const Strategies schedule_;
  std::vector<Ray> rays_;
  std::vector<Reach> reaches_;
};

class UngappedCheck final : public BothWays<Segment> {
  using BothWays::BothWays;

  void fire(std::span<Candidate> candidates) override {
    extend(candidates, kMaxReadLength,
           [&](const Candidate& /*candidate*/, const Segment& segment) { emit(segment); });
  }
};

/// Drops the candidates whose seeds have little around them, for a glance at each.
class ShortExtension final : public BothWays<Candidate> {
  using BothWays::BothWays;

  static constexpr int kGlance = 16;
  static constexpr int kLeastGain = 6;  ///< in matches

  void fire(std::span<Candidate> candidates) override {
    const int least = (context_.index().shape().length() + kLeastGain) * context_.options.match;
    extend(candidates, kGlance, [&](const Candidate& candidate, const Segment& segment) {
      if (segment.score >= least) emit(candidate);
    });
  }
};

}  // namespace

void add_ungapped_checks(weft::Registry& registry) {
  registry.add("ungapped_check", checked_entry<UngappedCheck, Segment>())
      .add("short_extension", checked_entry<ShortExtension, Candidate>());
}

}  // namespace gpualign
