// The lengths of the batches that the ragged modules generate, or read from a file.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <weft/pipeline/oracle.hpp>
#include <weft/select/workloads.hpp>

namespace weft::detail {

/// A seed picks one of the four families, and then one of four variations: the usual lengths,
/// shorter ones, longer ones, and coarse ones, which are powers of two and hold small keys.
struct Varieties {
  std::array<std::size_t, kFamilies.size()> most;  ///< each family's usual greatest length
  double stretch;                                  ///< from one variation to the next
  int dimensions;                                  ///< an item's work is its length to this power
  double work;                                     ///< of a batch that takes a few milliseconds

  static bool is_coarse(std::uint64_t seed) { return seed / kFamilies.size() % 4 == 3; }

  Lengths lengths(std::uint64_t seed) const;
  std::vector<std::size_t> draw(std::size_t count, std::uint64_t seed) const;
  std::vector<SampleOrder> suite() const;

  /// A line of the file has an item's length, or its `dimensions` with commas between. The result
  /// has a list for each dimension.
  std::vector<std::vector<std::size_t>> read(const std::string& file) const;
};

}  // namespace weft::detail
