#pragma once

#include <ranges>
#include <span>

#include <weft/lanes/live.hpp>

namespace weft::lanes {

/// The `memory` of a kernel's `bind` on the CPU, where the context's arrays are used in place.
struct HostArrays {
  static auto read(const auto& values) {
    return SharedArray(std::span(std::data(values), std::size(values)));
  }
  static auto resident(const auto& values) { return read(values); }

  template <class Values>
  static auto update(Values& values) {
    return ScatterArray<std::ranges::range_value_t<Values>>{values};
  }

  template <class Values>
  static auto sums(Values& values) {
    return SumArray<std::ranges::range_value_t<Values>>{values};
  }
};

}  // namespace weft::lanes
