// From a candidate to the two rays that extend its seed, and from their reaches to a segment.
#pragma once

#include <algorithm>

#include "align/batch/context.hpp"
#include "align/extension/ungapped_extension.hpp"
#include "align/input/limits.hpp"

namespace gpualign {

class UngappedExtender {
 public:
  /// A glance drops the candidates whose seeds have little around them.
  static constexpr Position kGlance = 16;
  static constexpr Position kWhole = kMaxReadLength;

  /// It goes at most `limit` bases each way.
  UngappedExtender(const Context& context, Position limit)
      : options_(context.options),
        seed_(context.index().shape().length()),
        axis_(context.reference().bases().size()),
        limit_(limit) {}

  UngappedScores scores() const {
    constexpr int kDropOff = 4;  // in substitutions
    return {options_.match, options_.mismatch, options_.clip, kDropOff * options_.substitution()};
  }

  /// Writes the ray to the left, and then that to the right.
  constexpr void aim(const Candidate& candidate, ReadLayout reads, Ray* rays) const {
    const auto& [read, anchor, diagonal, reverse, inexact] = candidate;
    const int matched = inexact ? 0 : seed_;
    const Position start = reads.start(read, reverse);
    const Position begin = std::max({Position{0}, -diagonal, anchor - limit_});
    const Position end =
        std::min({Position{reads.length(read)}, axis_ - diagonal, anchor + matched + limit_});
    rays[0] = {start + anchor, start + begin, diagonal - start};
    rays[1] = {start + anchor + matched, start + end, diagonal - start};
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
            .score = left.score + matched * options_.match + right.score,
            .deepest_dip = static_cast<std::int16_t>(std::max(left.deepest_dip, right.deepest_dip)),
            .reverse = reverse};
  }

  constexpr bool passes_glance(const Reach* reaches) const {
    constexpr int kLeastGain = 6;  // in matches
    return reaches[0].score + reaches[1].score >= kLeastGain * options_.match;
  }

 private:
  Options options_;
  int seed_;
  Position axis_;
  Position limit_;
};

}  // namespace gpualign
