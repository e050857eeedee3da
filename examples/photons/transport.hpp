// Follows a photon through a slab that scatters it. Most photons come straight back out, and a few
// wander for hundreds of steps: nothing tells which until they have run.
#pragma once

#include <numbers>

#include <weft/lanes.hpp>

#include "photons.hpp"

namespace photons {

struct Transport : weft::LaneKernel<std::uint64_t, Fate> {
  static constexpr auto generate = numbered_seeds;

  int unroll = 1;  // the flights between two looks for finished lanes
  constexpr void parameters(auto visit) {
    visit(weft::kVectors);
    visit({"unroll", 1, 64}, unroll);
  }

  template <class L> struct State {
    L::Random random;
    L::F32 depth = 0;
    L::U32 steps = 0;
  };
  template <class L> constexpr State<L> start(auto seed) const { return {seed}; }
  template <class L> constexpr auto step(State<L>& s) const {
    const auto is_inside = [&] { return s.depth >= 0 && s.depth <= kThickness; };
    for (int flight = 0; flight < unroll; ++flight) {
      const auto [length, angle] = s.random.two_uniforms();
      s.steps += convert<std::uint32_t>(is_inside());
      s.depth = select(is_inside(), s.depth - log(length) * cos(angle * std::numbers::pi), s.depth);
    }
    return !is_inside();
  }
  template <class L> constexpr auto finish(const State<L>& s) const {
    return std::tuple(s.depth, s.steps);
  }
};

}  // namespace photons
