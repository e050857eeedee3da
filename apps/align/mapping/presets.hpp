#pragma once

#include <string_view>

#include "align/batch/options.hpp"

namespace gpualign {

/// Limits on the scores that users give. Each score, and the cost of a gap of one base, must fit in
/// an 8-bit SIMD lane.
inline constexpr int kMaxColumnScore = 60;  ///< of a match, a mismatch or a base of a gap
inline constexpr int kMaxGapOpen = 100;
inline constexpr int kMaxClipPenalty = 1000;
inline constexpr int kMaxMinScore = 1'000'000'000;

/// Sets the kind of reads and the scores of long reads as minimap2's preset of this name does.
/// Throws if there is no such preset.
void apply_preset(std::string_view name, Options& options);

/// The minimum score of a long read's alignment, unless the user gives one.
inline int default_min_long_score(const Options& options) {
  return (options.kind == ReadKind::assembly ? 200 : 40) * options.long_scores.match;
}

}  // namespace gpualign
