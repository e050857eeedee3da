#pragma once

#include <string_view>

#include <weft/strategies/binning/bins.hpp>

namespace weft::binning {

/// A bin for each shape. Nothing is padded, but every shape ends on a partial vector.
struct Exact {
  static constexpr std::string_view kName = "exact";
  static constexpr bool kParted = true;

  constexpr std::uint64_t key(Shape shape) const { return width_then_length(shape); }
};

}  // namespace weft::binning
