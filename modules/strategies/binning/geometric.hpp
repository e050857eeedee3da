#pragma once

#include <cmath>
#include <string_view>

#include <weft/core/parameter.hpp>
#include <weft/strategies/binning/bins.hpp>

namespace weft::binning {

/// Bins whose lengths, and whose widths, lie within `ratio` of each other. The ratio bounds the
/// padding, and within a bin the items keep their order in memory.
struct Geometric {
  static constexpr std::string_view kName = "geometric";
  double ratio = 1.5;

  void parameters(auto&& visit) { visit(Parameter{"ratio", 1.01, 16, false}, ratio); }

  Bins operator()(std::span<const Shape> shapes) const {
    const auto steps_per_octave = static_cast<float>(1 / std::log2(ratio));
    const auto step = [&](std::uint32_t size) {
      return static_cast<std::uint32_t>(std::log2(static_cast<float>(std::max(size, 1U))) *
                                        steps_per_octave);
    };
    return bin_for_each_key(keys_of(shapes, [&](Shape shape) {
      return width_then_length({step(shape.length), step(shape.width)});
    }));
  }
};

}  // namespace weft::binning
