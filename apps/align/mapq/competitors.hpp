#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "align/batch/items.hpp"

namespace gpualign {

/// Finds which placements of one read compete for the same bases, without comparing all pairs. A
/// query that is a whole chromosome may have tens of thousands of placements.
class Competitors {
 public:
  /// The placements must outlive the calls to `of`.
  void assign(std::span<const Placement> placements, int read_length);

  /// The indices of the placements that compete with this one, in ascending order. The span is
  /// valid until the next call.
  std::span<const std::size_t> of(std::size_t placement);

 private:
  struct Entry {
    Interval bases;
    std::size_t placement;
    Position reach;  ///< the maximum `bases.end` of this entry and all before it
  };

  std::span<const Placement> placements_;
  int read_length_ = 0;
  std::vector<Entry> by_start_;
  std::vector<std::size_t> found_;
};

}  // namespace gpualign
