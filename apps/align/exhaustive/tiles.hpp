// The exhaustive search. Contigs are cut into overlapping windows, so that one long target fills
// the lanes as well as many short ones do. All windows are scored, and the best is aligned. Those
// that hold part of that alignment are then scored again without it, to find its rivals.
#pragma once

#include <algorithm>
#include <span>

#include "align/mapq/weights.hpp"

namespace gpualign {

/// The most reference bases in any alignment that scores enough: all matches and one deletion.
constexpr Position longest_span(int read_length, const Options& options) {
  const int spare =
      read_length * options.match - std::max(options.least_score, 1) - options.gaps.open;
  return read_length + std::max(0, spare / options.gaps.extend);
}

/// The windows of a contig, for a read of one length.
class Tiles {
 public:
  constexpr Tiles(int read_length, const Options& options)
      : hopeless_(read_length * options.match < std::max(options.least_score, 1)),
        overlap_(longest_span(read_length, options)),
        // The longest target that is traced in a lane. The overlap costs a short read about 7%.
        width_(std::max<Position>(4096, 8 * overlap_)) {}

  constexpr Position count(Interval contig) const {
    if (hopeless_) return 0;
    return 1 + (std::max<Position>(contig.length() - width_, 0) + stride() - 1) / stride();
  }

  constexpr Interval at(Interval contig, Position number) const {
    const Position begin = contig.begin + number * stride();
    return {begin, std::min(begin + width_, contig.end)};
  }

 private:
  constexpr Position stride() const { return width_ - overlap_; }

  bool hopeless_;
  Position overlap_;
  Position width_;
};

/// The order in which the rest take a read's placements. An alignment comes first, and then the
/// scores, from the best down; of equals, the first in the reference.
struct RanksBefore {
  constexpr bool operator()(const Placement& a, const Placement& b) const {
    if (a.is_score_only() != b.is_score_only()) return b.is_score_only();
    if (a.score != b.score) return a.score > b.score;
    if (a.span.begin != b.span.begin) return a.span.begin < b.span.begin;
    return a.span.end != b.span.end ? a.span.end < b.span.end : b.reverse && !a.reverse;
  }
};

/// An alignment touches two windows at most, so one of the best three is free of it.
inline constexpr std::size_t kKeptWindows = 3;

constexpr Window window_of(const Placement& placement, Interval span) {
  return {placement.read, placement.contig, span, 0, placement.reverse};
}

constexpr bool is_apart(const Placement& a, const Placement& b) {
  return a.reverse != b.reverse || !a.span.overlaps(b.span);
}

/// Without its quality.
constexpr AlignmentRecord judge(std::span<const Placement> ranked) {
  const Placement& best = ranked.front();
  for (const Placement& other : ranked.subspan(1)) {
    if (other.score == best.score || is_apart(other, best)) return {best, other.score};
  }
  return {best};
}

inline AlignmentRecord with_quality(AlignmentRecord record, const Context& context) {
  const Placement& best = record.placement;
  const Options& options = context.options;
  const int lead = best.score - std::max(record.rival_score, options.least_score - 1);
  record.quality = mapping_quality(WeightScale(context, best).worth(lead));
  return record;
}

}  // namespace gpualign
