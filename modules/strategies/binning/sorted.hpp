#pragma once

#include <string_view>

#include <weft/strategies/binning/bins.hpp>

namespace weft::binning {

/// One bin, from the largest item to the smallest: neighbours are alike, and only the last vector
/// is partial.
struct Sorted {
  static constexpr std::string_view kName = "sorted";

  Bins operator()(std::span<const Shape> shapes) const {
    return one_sorted_bin(keys_of(shapes, width_then_length));
  }
};

}  // namespace weft::binning
