// Extends a candidate's seed to the left and to the right, without gaps. Each direction is a Ray
// for the UngappedExtension kernel, and the two results are joined into a Segment.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "align/batch/stage.hpp"
#include "align/extension/ungapped_extension.hpp"
#include "align/input/limits.hpp"

namespace gpualign {

class UngappedExtender {
 public:
  /// A seed is extended by at most `limit` bases each way.
  UngappedExtender(const Context& context, Position limit)
      : scores_{context.options.match, context.options.mismatch,
                kDropOff * context.options.substitution()},
        seed_(context.shape.length()),
        axis_(context.database.reference.bases().size()),
        limit_(limit) {}

  constexpr UngappedScores scores() const { return scores_; }

  /// Writes the ray that goes left to rays[0], and the one that goes right to rays[1].
  constexpr void aim(const Candidate& candidate, const BatchView& reads, Ray* rays) const {
    const auto& [read, anchor, diagonal, reverse, inexact] = candidate;
    const int matched = inexact ? 0 : seed_;
    const Position start = reads.start(read, reverse);
    const Position begin = std::max({Position{0}, -diagonal, anchor - limit_});
    const Position end =
        std::min({Position{reads.length(read)}, axis_ - diagonal, anchor + matched + limit_});
    const auto [left, right] = reads.options.clips.on_strand(reverse);
    rays[0] = {start + anchor, start + begin, diagonal - start, left};
    rays[1] = {start + anchor + matched, start + end, diagonal - start, right};
  }

  constexpr Segment join(const Candidate& candidate, const Reach* reaches) const {
    const auto& [read, anchor, diagonal, reverse, inexact] = candidate;
    const int matched = inexact ? 0 : seed_;
    const Reach left = reaches[0];
    const Reach right = reaches[1];
    return {.parent = read,
            .anchor = anchor,
            .diagonal = diagonal,
            .begin = anchor - left.length,
            .end = anchor + matched + right.length,
            .score = left.score + matched * scores_.match + right.score,
            .max_score_drop =
                static_cast<std::int16_t>(std::max(left.max_score_drop, right.max_score_drop)),
            .reverse = reverse};
  }

  constexpr bool gains_enough(const Reach* reaches) const {
    constexpr int kMinGain = 6;  // in matches
    return reaches[0].score + reaches[1].score >= kMinGain * scores_.match;
  }

 private:
  static constexpr int kDropOff = 4;  // in substitutions

  UngappedScores scores_;
  int seed_;       ///< the length of a seed
  Position axis_;  ///< the length of the packed reference
  Position limit_;
};

/// The base of a stage that extends each seed by at most `kLimit` bases each way.
template <class Out, Position kLimit>
struct UngappedStage : BatchStage<weft::TileStage<Candidate, Out>> {
  static constexpr bool kSizesKnown = weft::SizedKernel<UngappedExtension>;

  UngappedExtender extender;

  UngappedStage(const Context& context, auto& memory)
      : UngappedStage::BatchStage(context, memory), extender(context, kLimit) {}

  static std::vector<weft::Variant> variants() { return UngappedExtension::variants(); }

  /// Returns the two Reaches of each candidate.
  template <class Arrays>
  WEFT_PORTABLE std::span<const Reach> extend_all(std::span<const Candidate> candidates,
                                                  Arrays& arrays) const {
    const BatchView& view = this->batch;
    const std::span rays = arrays.template allocate<Ray>(2 * candidates.size());
    const std::span reaches = arrays.template allocate<Reach>(rays.size());
    arrays.for_each(candidates.size(),
                    [&](std::size_t i) { extender.aim(candidates[i], view, &rays[2 * i]); });
    arrays.run(UngappedExtension(view.bases, view.reference, extender.scores(), rays, reaches));
    return reaches;
  }
};

/// Extends each candidate as far as it goes.
struct UngappedCheck : UngappedStage<Segment, kMaxReadLength> {
  using UngappedStage::UngappedStage;

  template <class Executor>
  WEFT_PORTABLE void fire(std::span<const Candidate> candidates, Executor& executor) const {
    const std::span reaches = extend_all(candidates, executor.arrays);
    executor.emit_each(candidates.size(), [&](std::size_t i) {
      return extender.join(candidates[i], &reaches[2 * i]);
    });
  }
};

/// Extends by only 16 bases, which is enough to drop the candidates that match little but a seed.
struct ShortExtension : UngappedStage<Candidate, 16> {
  using UngappedStage::UngappedStage;

  template <class Executor>
  WEFT_PORTABLE void fire(std::span<const Candidate> candidates, Executor& executor) const {
    const std::span reaches = extend_all(candidates, executor.arrays);
    const std::span kept = executor.arrays.select(
        candidates.size(), [&](std::size_t i) { return extender.gains_enough(&reaches[2 * i]); });
    executor.emit_each(kept.size(), [&](std::size_t i) { return candidates[kept[i]]; });
  }
};

}  // namespace gpualign
