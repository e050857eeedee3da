// Rectangles in the dynamic programming matrix of a query against a target.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace gpualign::search {

/// A half-open range of positions in a sequence, counted from 0.
struct Range {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  constexpr std::uint32_t size() const { return end - begin; }
  constexpr bool overlaps(Range other) const { return begin < other.end && other.begin < end; }
  constexpr bool holds(Range other) const { return begin <= other.begin && other.end <= end; }

  /// The same letters, counted along the other strand of a sequence of this length.
  constexpr Range mirrored(std::size_t length) const {
    return {static_cast<std::uint32_t>(length - end), static_cast<std::uint32_t>(length - begin)};
  }

  constexpr Range shifted(std::uint32_t by) const { return {begin + by, end + by}; }

  constexpr Range widened(std::int64_t margin, std::int64_t length) const {
    return {static_cast<std::uint32_t>(std::max<std::int64_t>(begin - margin, 0)),
            static_cast<std::uint32_t>(std::min(end + margin, length))};
  }

  /// The smallest range that contains both ranges.
  constexpr Range joined(Range other) const {
    return {std::min(begin, other.begin), std::max(end, other.end)};
  }

  // The parts of this range before and after `other`, which must overlap it. They may be empty.
  constexpr Range before(Range other) const { return {begin, std::max(begin, other.begin)}; }
  constexpr Range after(Range other) const { return {std::min(end, other.end), end}; }

  auto operator<=>(const Range&) const = default;
};

struct Box {
  Range target;
  Range query;  ///< counted along the strand that is aligned

  constexpr std::uint64_t cells() const { return std::uint64_t{target.size()} * query.size(); }

  constexpr bool overlaps(const Box& other) const {
    return target.overlaps(other.target) && query.overlaps(other.query);
  }
  constexpr bool holds(const Box& other) const {
    return target.holds(other.target) && query.holds(other.query);
  }

  /// Returns the four parts of this box to the left, right, top and bottom of `obstacle`. They
  /// overlap one another, so that any box within this one that avoids `obstacle` lies within one of
  /// them.
  constexpr std::array<Box, 4> around(const Box& obstacle) const {
    return {Box{target.before(obstacle.target), query}, Box{target.after(obstacle.target), query},
            Box{target, query.before(obstacle.query)}, Box{target, query.after(obstacle.query)}};
  }

  auto operator<=>(const Box&) const = default;
};

}  // namespace gpualign::search
