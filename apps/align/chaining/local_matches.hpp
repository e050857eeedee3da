#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "align/batch/context.hpp"
#include "align/chaining/anchor.hpp"

namespace gpualign {

/// A rectangle of the DP matrix: an interval of one strand of a read, and one of a contig.
struct Region {
  Interval offsets;
  Interval positions;

  /// What lies between two anchors. A length is negative where they overlap.
  static Region between(const Anchor& left, const Anchor& right) {
    return {{left.offset_end(), right.offset}, {left.position_end(), right.position}};
  }

  Position shorter_side() const { return std::min(offsets.length(), positions.length()); }
  Position longer_side() const { return std::max(offsets.length(), positions.length()); }
  std::int64_t cells() const { return offsets.length() * positions.length(); }
};

enum class Direction : std::int8_t { left = -1, right = 1 };

/// Finds exact matches of a read by comparing its bases with those of a small part of the
/// reference. That needs no index, so it works as well in a repeat with a million copies.
class LocalMatches {
 public:
  LocalMatches(const Context& context, ReadIndex read) : context_(context), read_(read) {}

  /// Extends the anchor both ways for as long as the bases match, within a region that contains it.
  Anchor extended(Anchor anchor, const Region& region) const;

  /// Goes from an anchor to the nearest short match on or near its diagonal, and from that to the
  /// next, until there is none or the region ends. Adds them to `found` in that order.
  void follow(Anchor from, Direction direction, const Region& region,
              std::vector<Anchor>& found) const;
  static constexpr int kFarthest = 256;  ///< the maximum distance between two of those matches

  /// Appends a chain to `found` from left to right, with the matches that `follow` finds beyond its
  /// two ends.
  void add_continued(std::span<const Anchor> chain, const Region& region,
                     std::vector<Anchor>& found) const;

  /// The longest match on any diagonal of a region, if it is unlikely to be there by chance.
  std::optional<Anchor> longest_in(const Region& region, bool reverse) const;
  static constexpr int kLongestSide = 2'000;  ///< the maximum side of a region for longest_in

 private:
  /// The number of consecutive matching bases in one direction, at most `max_length`. Counting
  /// starts at the boundary just before `offset` and `position`.
  int matches_from(Position offset, Position position, bool reverse, Direction direction,
                   Position max_length) const;
  std::optional<Anchor> next_match(const Anchor& from, Direction direction,
                                   const Region& region) const;

  const Context& context_;
  ReadIndex read_;
};

}  // namespace gpualign
