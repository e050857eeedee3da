#pragma once

#include <string_view>

#include <weft/strategies/binning/bins.hpp>

namespace weft::binning {

/// Makes one bin, sorted from the largest item to the smallest. Neighbours are of similar size, and
/// only the last vector is partial.
struct Sorted {
  static constexpr std::string_view kName = "sorted";
  static constexpr bool kBinPerKey = false;

  constexpr std::uint64_t key(Shape shape) const { return width_then_length(shape); }
};

}  // namespace weft::binning
