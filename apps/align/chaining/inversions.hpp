// An inversion within a read gives three alignments: two flanks on one strand, and the inverted
// bases on the other. As first aligned, a flank runs on into those bases, or right through them.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <span>
#include <tuple>
#include <utility>

#include "align/chaining/local_matches.hpp"
#include "align/chaining/path.hpp"

namespace gpualign {

/// The maximum distance between an alignment's end and the breakpoint that it is taken to reach.
inline constexpr Position kBreakpointSlack = 64;

/// Two placements on opposite strands, one of which may be an inversion within or beside the other.
struct Inversion {
  std::size_t flank;
  std::size_t inverted;
  Region region;  ///< what the inverted placement covers, along the flank's strand
};

class InversionFinder {
 public:
  WEFT_PORTABLE InversionFinder(int read_length, ScratchSpace& scratch)
      : read_length_(read_length), by_start_(scratch), inversions_(scratch), links_(scratch) {}

  /// The pairs of one read's placements in which the flank runs on into the inverted bases. They
  /// are sorted by flank, and then from left to right.
  WEFT_PORTABLE std::span<const Inversion> overlapping(std::span<const Placement> placements) {
    find(placements);
    inversions_.erase_if([&](const Inversion& inversion) {
      const Placement& flank = placements[inversion.flank];
      return !inversion.region.offsets.overlaps({flank.begin, flank.end}) &&
             !inversion.region.positions.overlaps(flank.span);
    });
    ranges::sort(inversions_, {}, [](const Inversion& inversion) {
      return std::tuple(inversion.flank, inversion.region.offsets.begin, inversion.inverted);
    });
    return inversions_;
  }

  /// An inversion is one event, so it and its two flanks should compete with other loci as one
  /// alignment. This sets the `adjusted_score` of each to the sum of theirs, less one point for all
  /// but the best.
  WEFT_PORTABLE void share_adjusted_score(std::span<Placement> placements) {
    find(placements);
    if (inversions_.empty()) return;
    links_.clear();
    for (std::size_t i = 0; i < placements.size(); ++i) links_.push_back({.root = i, .best = i});
    const auto is_near = [](Position a, Position b) { return std::abs(a - b) <= kBreakpointSlack; };
    inversions_.erase_if([&](const Inversion& inversion) {
      const Placement& flank = placements[inversion.flank];
      const auto& [offsets, positions] = inversion.region;
      const bool left =
          is_near(flank.end, offsets.begin) && is_near(flank.span.end, positions.begin);
      const bool right =
          is_near(flank.begin, offsets.end) && is_near(flank.span.begin, positions.end);
      links_[inversion.inverted].has_left_flank |= left;
      links_[inversion.inverted].has_right_flank |= right;
      return !left && !right;
    });
    for (const auto& [flank, inverted, region] : inversions_) {
      if (links_[inverted].has_left_flank && links_[inverted].has_right_flank)
        links_[root_of(inverted)].root = root_of(flank);
    }

    for (const std::size_t i : by_start_) {
      Links& group = links_[root_of(i)];
      if (placements[i].adjusted_score > placements[group.best].adjusted_score) group.best = i;
      const Interval bases = sequenced_bases(placements[i], read_length_);
      if (bases.begin + bases.end < 2 * group.counted) continue;  // it was found twice
      group.adjusted_score += placements[i].adjusted_score;
      group.counted = bases.end;
    }
    for (std::size_t i = 0; i < placements.size(); ++i) {
      const Links& group = links_[root_of(i)];
      placements[i].adjusted_score =
          static_cast<int>(std::min<std::int64_t>(group.adjusted_score, INT32_MAX)) -
          (i == group.best ? 0 : 1);
    }
  }

 private:
  /// A union-find node for one placement. An inversion is in the same set as its two flanks.
  struct Links {
    std::size_t root;  ///< the parent node, or this node if it is the root
    bool has_left_flank = false;
    bool has_right_flank = false;
    // These describe the whole set, and are valid only at its root:
    std::size_t best;
    std::int64_t adjusted_score = 0;
    Position counted = 0;  ///< the read's bases up to here are in `adjusted_score`
  };

  /// Finds all pairs on opposite strands that overlap or adjoin, in both the read and the
  /// reference.
  WEFT_PORTABLE void find(std::span<const Placement> placements) {
    const auto bases_of = [&](std::size_t i) {
      return sequenced_bases(placements[i], read_length_);
    };
    const auto consider = [&](std::size_t flank, std::size_t inverted) {
      const Placement& own = placements[flank];
      const Region region{on_strand(bases_of(inverted), own.reverse, read_length_),
                          placements[inverted].span};
      const bool is_before =
          own.begin < region.offsets.begin && own.span.begin < region.positions.begin;
      const bool is_after = own.end > region.offsets.end && own.span.end > region.positions.end;
      if (is_before || is_after) inversions_.push_back({flank, inverted, region});
    };

    by_start_.clear();
    for (std::size_t i = 0; i < placements.size(); ++i) by_start_.push_back(i);
    ranges::sort(by_start_, {}, [&](std::size_t i) { return std::pair(bases_of(i), i); });
    inversions_.clear();
    for (const std::size_t* i = by_start_.begin(); i != by_start_.end(); ++i) {
      const Placement& one = placements[*i];
      const Interval near{one.span.begin - kBreakpointSlack, one.span.end + kBreakpointSlack};
      for (const std::size_t* j = i + 1;
           j != by_start_.end() && bases_of(*j).begin < bases_of(*i).end + kBreakpointSlack; ++j) {
        const Placement& other = placements[*j];
        if (other.reverse == one.reverse || other.contig != one.contig ||
            !other.span.overlaps(near))
          continue;
        consider(*i, *j);
        consider(*j, *i);
      }
    }
  }

  WEFT_PORTABLE std::size_t root_of(std::size_t placement) {
    while (links_[placement].root != placement)
      placement = links_[placement].root = links_[links_[placement].root].root;
    return placement;
  }

  const int read_length_;
  ScratchVector<std::size_t> by_start_;
  ScratchVector<Inversion> inversions_;
  ScratchVector<Links> links_;
};

/// The shortest stretch of the flank's path that contains all of its overlap with the inversion, in
/// both the read and the reference. Returns nullopt if that stretch would include many other bases
/// of the read, as where a read folds back on itself. The search starts at `from`, and advances it.
WEFT_PORTABLE inline std::optional<Path::Stretch> stretch_under(const Inversion& inversion,
                                                                const Path& flank,
                                                                Path::Point& from) {
  const Placement& extent = flank.extent();
  const auto& [offsets, positions] = inversion.region;
  const Interval query{offsets.begin - extent.begin, offsets.end - extent.begin};
  const Interval target{positions.begin - extent.span.begin, positions.end - extent.span.begin};
  const auto room_before = [&](const Path::Point& point) {
    return static_cast<int>(std::min(query.begin - point.query, target.begin - point.target));
  };
  const auto still_within = [&](const Path::Point& point) {
    return static_cast<int>(std::max(query.end - point.query, target.end - point.target));
  };
  if (from.query > 0 && room_before(from) < 0) return std::nullopt;
  for (Path::Point next = from;
       room_before(from) > 0 && flank.advance(next, room_before(from)) && room_before(next) >= 0;) {
    from = next;
  }

  // Read bases outside the inversion may be an insertion beside it, but must not be well aligned.
  constexpr Position kLongestInsertion = 5'000;
  constexpr std::int64_t kWellAligned = 80;
  Path::Point end = from;
  std::int64_t lowest = end.score;
  std::int64_t rise = 0;
  while (still_within(end) > 0 && flank.advance(end, still_within(end))) {
    lowest = std::min(lowest, end.score);
    rise = std::max(rise, end.score - lowest);
    const Interval taken{from.query, end.query};
    const Position others = taken.length() - taken.within(query).length();
    if (others > (rise < kWellAligned ? kLongestInsertion : kBreakpointSlack + query.length() / 4))
      return std::nullopt;
  }
  return Path::Stretch{from, end};
}

}  // namespace gpualign
