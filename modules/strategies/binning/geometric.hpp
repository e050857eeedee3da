#pragma once

#include <cmath>
#include <string_view>

#include <weft/core/parameter.hpp>
#include <weft/core/portable.hpp>
#include <weft/strategies/binning/bins.hpp>

namespace weft::binning {

/// Makes bins in which the lengths, and also the widths, are within a factor `ratio` of each other.
/// The ratio bounds the padding, and within a bin the items keep their order in memory.
struct Geometric {
  static constexpr std::string_view kName = "geometric";
  static constexpr bool kBinPerKey = true;
  double ratio = 1.5;

  void parameters(auto&& visit) { visit(Parameter{"ratio", 1.01, 16, false}, ratio); }

  WEFT_PORTABLE std::uint64_t key(Shape shape) const {
    return step(shape.width) * steps() + step(shape.length);
  }

  /// The number of possible keys. If it is small, a GPU bins with a histogram instead of a sort.
  std::uint64_t keys() const { return steps() * steps(); }

 private:
  WEFT_PORTABLE std::uint64_t steps() const { return step(~0U) + 1; }
  WEFT_PORTABLE std::uint64_t step(std::uint32_t size) const {
    const float octaves = std::log2(static_cast<float>(std::max(size, 1U)));
    return static_cast<std::uint32_t>(octaves / std::log2(static_cast<float>(ratio)));
  }
};

}  // namespace weft::binning
