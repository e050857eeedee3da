// The exhaustive search. Contigs are cut into overlapping windows, so that one long target fills
// the lanes as well as many short ones do. All windows are scored, and the best is aligned. The
// windows that hold part of that alignment are then scored again without that part, to find the
// next best alignment.
#pragma once

#include <algorithm>
#include <span>

#include "align/mapq/weights.hpp"

namespace gpualign {

/// The maximum number of reference bases in an alignment that reaches the minimum score. Such an
/// alignment has only matches and one deletion.
constexpr Position longest_span(int read_length, const Options& options) {
  const int spare =
      read_length * options.match - std::max(options.min_score, 1) - options.gaps.deletion.open;
  return read_length + std::max(0, spare / options.gaps.deletion.extend);
}

/// The windows of a contig, for a read of one length.
class Tiles {
 public:
  constexpr Tiles(int read_length, const Options& options)
      : is_too_short_(read_length * options.match < std::max(options.min_score, 1)),
        overlap_(longest_span(read_length, options)),
        // 4096 bases is the longest target whose traceback fits one lane. For a short read, the
        // overlap then adds about 7% to the work.
        width_(std::max<Position>(4096, 8 * overlap_)) {}

  constexpr Position count(Interval contig) const {
    if (is_too_short_) return 0;
    return 1 + (std::max<Position>(contig.length() - width_, 0) + stride() - 1) / stride();
  }

  constexpr Interval at(Interval contig, Position number) const {
    const Position begin = contig.begin + number * stride();
    return {begin, std::min(begin + width_, contig.end)};
  }

 private:
  constexpr Position stride() const { return width_ - overlap_; }

  bool is_too_short_;
  Position overlap_;
  Position width_;
};

/// The order of a read's placements in the stages of this search. An alignment comes first, and
/// then the windows that were only scored, from the best down. Ties go to the first in the
/// reference.
struct RanksBefore {
  constexpr bool operator()(const Placement& a, const Placement& b) const {
    if (a.is_score_only() != b.is_score_only()) return b.is_score_only();
    if (a.score != b.score) return a.score > b.score;
    if (a.span.begin != b.span.begin) return a.span.begin < b.span.begin;
    return a.span.end != b.span.end ? a.span.end < b.span.end : b.reverse && !a.reverse;
  }
};

/// An alignment overlaps at most two windows, so one of the best three does not overlap it.
inline constexpr std::size_t kKeptWindows = 3;

constexpr Window window_of(const Placement& placement, Interval span) {
  return {placement.read, placement.contig, span, 0, placement.reverse};
}

constexpr bool is_apart(const Placement& a, const Placement& b) {
  return a.reverse != b.reverse || !a.span.overlaps(b.span);
}

/// The score of the best placement that competes with the first of `ranked`, or 0.
constexpr int rival_score_of(std::span<const Placement> ranked) {
  for (const Placement& other : ranked.subspan(1)) {
    if (other.score == ranked.front().score || is_apart(other, ranked.front())) return other.score;
  }
  return 0;
}

WEFT_PORTABLE inline AlignmentRecord with_quality(AlignmentRecord record, const BatchView& batch) {
  const Placement& best = record.placement;
  const int score_margin = best.score - std::max(record.rival_score, batch.options.min_score - 1);
  record.quality = mapping_quality(best, WeightScale(batch, best).odds_of_margin(score_margin));
  return record;
}

}  // namespace gpualign
