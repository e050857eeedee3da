#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "align/batch/items.hpp"

namespace gpualign {

/// Sorts the extended seed hits of many reads at once. It keeps its memory from call to call.
class DiagonalOrder {
 public:
  /// The segments of each read must be adjacent. Sorts them by strand and then by diagonal.
  void operator()(std::span<Segment> segments);

 private:
  std::vector<std::uint64_t> keys_;
  std::vector<std::size_t> offsets_;
  std::vector<std::size_t> firsts_;  ///< the first segment of each read that has keys
  std::vector<Segment> unsorted_;
};

}  // namespace gpualign
