#pragma once

#include <cstdint>

#include "align/index/reference.hpp"

namespace gpualign {

/// An exact match between a read and the reference. `position` is in the reference, and `offset` is
/// in the read, along the strand that matches the reference.
struct Anchor {
  Position position;
  std::int32_t offset;
  std::int32_t length;
  bool reverse;
  bool tandem = false;  ///< it has a seed in a tandem repeat of the read

  constexpr Position diagonal() const { return position - offset; }
  constexpr Position position_end() const { return position + length; }
  constexpr std::int32_t offset_end() const { return offset + length; }
};

/// The same bases of a read, counted along its other strand if `reverse` is set.
constexpr Interval on_strand(Interval bases, bool reverse, int read_length) {
  return reverse ? Interval{read_length - bases.end, read_length - bases.begin} : bases;
}

}  // namespace gpualign
