// The lengths of the batches that the ragged modules generate, or read from a file.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <weft/pipeline/oracle.hpp>
#include <weft/select/workloads.hpp>

namespace weft::detail {

/// The distributions of lengths for one kernel's test batches. A seed picks one of the four
/// families of select/workloads.hpp, and one of four variations: the usual lengths, shorter ones,
/// longer ones, or coarse ones. In a coarse batch the lengths are powers of two and the keys are
/// small.
struct LengthDistributions {
  std::array<std::size_t, kFamilies.size()> most;  ///< each family's usual maximum length
  double stretch;  ///< the factor by which variations scale the lengths
  int dimensions;  ///< an item's work is its length to this power
  double work;     ///< the total work of a batch that takes a few milliseconds

  static bool is_coarse(std::uint64_t seed) { return seed / kFamilies.size() % 4 == 3; }

  Lengths lengths(std::uint64_t seed) const;
  std::vector<std::size_t> draw(std::size_t count, std::uint64_t seed) const;
  std::vector<SampleSpec> suite() const;

  /// Reads item sizes from a file. Each line has one item's length, or its `dimensions` sizes
  /// separated by commas. Returns a list for each dimension.
  std::vector<std::vector<std::size_t>> read(const std::string& file) const;
};

}  // namespace weft::detail
