#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "align/batch/items.hpp"

namespace gpualign {

/// Finds which placements of one read compete with each other, without comparing all pairs. A
/// chromosome may have tens of thousands.
class Competitors {
 public:
  /// The placements must stay while it is asked about them.
  void assign(std::span<const Placement> placements, int read_length);

  /// The numbers of those that compete with this one, in ascending order, until the next call.
  std::span<const std::size_t> of(std::size_t placement);

 private:
  struct Entry {
    Interval bases;
    std::size_t placement;
    Position reach;  ///< the farthest end of this one and those before it
  };

  std::span<const Placement> placements_;
  int read_length_ = 0;
  std::vector<Entry> by_start_;
  std::vector<std::size_t> found_;
};

}  // namespace gpualign
