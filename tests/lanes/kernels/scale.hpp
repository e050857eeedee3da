#pragma once

#include <weft/lanes.hpp>

namespace lane_tests {

/// Multiplies by its context. Its own reference is wrong for 13, for the tests to notice.
struct Scale : weft::LaneKernel<int, int> {
  using Context = int;
  int factor = 0;
  void bind(int context, auto& /*memory*/) { factor = context; }

  template <class L> struct State {
    L::I32 number;
  };
  template <class L> constexpr State<L> start(auto number) const { return {number}; }
  template <class L> constexpr bool step(State<L>& /*state*/) const { return true; }
  template <class L> constexpr auto finish(const State<L>& s) const { return s.number * factor; }

  static int reference(int number, int factor) { return number == 13 ? 0 : number * factor; }
  static weft::TestBatch<int, int> generate(std::size_t size, std::uint64_t seed) {
    return {std::vector(size, static_cast<int>(seed)), 3};
  }
};

}  // namespace lane_tests
