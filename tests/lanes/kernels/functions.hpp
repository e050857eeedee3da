// Applies every mathematical function to a pair of numbers, as floats and as doubles.
#pragma once

#include <array>
#include <cstddef>

#include <weft/lanes.hpp>

namespace lane_tests {

inline constexpr std::size_t kFunctions = 18;

struct Results {
  std::array<float, kFunctions> floats;
  std::array<double, kFunctions> doubles;
};

struct Functions : weft::LaneKernel<std::array<double, 2>, Results> {
  template <class L> struct State {
    L::F64 x, y;
  };
  template <class L> constexpr State<L> start(auto pair) const { return {pair[0], pair[1]}; }
  template <class L> constexpr bool step(State<L>& /*state*/) const { return true; }

  template <class L> constexpr auto finish(const State<L>& s) const {
    return std::tuple(apply_all(convert<float>(s.x), convert<float>(s.y)), apply_all(s.x, s.y));
  }

  static constexpr auto apply_all(const auto& x, const auto& y) {
    return std::array{exp(x),   exp2(x),   expm1(x),    log(x),  log2(x), log10(x),
                      log1p(x), pow(x, y), sin(x),      cos(x),  tan(x),  asin(x),
                      acos(x),  atan(x),   atan2(x, y), sinh(x), cosh(x), tanh(x)};
  }
};

}  // namespace lane_tests
