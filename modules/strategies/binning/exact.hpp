#pragma once

#include <string_view>

#include <weft/strategies/binning/bins.hpp>

namespace weft::binning {

/// A bin for each shape. Nothing is padded, but every shape ends on a partial vector.
struct Exact {
  static constexpr std::string_view kName = "exact";

  Bins operator()(std::span<const Shape> shapes) const {
    return bin_for_each_key(keys_of(shapes, width_then_length));
  }
};

}  // namespace weft::binning
