#pragma once

#include <string_view>

#include <weft/strategies/binning/bins.hpp>

namespace weft::binning {

/// Makes a bin for each distinct shape. No item is padded, but each bin may end in a partial
/// vector.
struct Exact {
  static constexpr std::string_view kName = "exact";
  static constexpr bool kBinPerKey = true;

  constexpr std::uint64_t key(Shape shape) const { return width_then_length(shape); }
};

}  // namespace weft::binning
