// Emits a path through a random point of a pixel, for each of the pixel's samples.
#pragma once

#include <weft/lanes.hpp>

#include "scene.hpp"

namespace path_tracer {

struct Camera : weft::LaneKernel<std::uint32_t, weft::Channel<Path>> {
  static constexpr auto generate = pixels;

  using Context = Scene;
  std::uint32_t side = 0, samples = 0;
  void bind(const Scene& scene, auto& /*memory*/) { side = scene.side, samples = scene.samples; }

  template <class L> struct State {
    L::U32 pixel, sample = 0;
  };
  template <class L> constexpr State<L> start(auto pixel) const { return {pixel}; }
  template <class L> constexpr auto step(State<L>& s, auto live) const {
    const auto seed = convert<std::uint64_t>(s.sample) << 32 | convert<std::uint64_t>(s.pixel);
    const auto [right, down] = typename L::Random(seed).two_uniforms();
    const auto x = (convert<float>(s.pixel % side) + right) / side - 0.5;
    const auto y = 0.5 - (convert<float>(s.pixel / side) + down) / side;
    const std::array way{x, y, typename L::F32(1)};
    emit(live & (s.sample < samples), Point{}, way / sqrt(dot(way, way)), s.pixel, 0, seed);
    return ++s.sample >= samples;
  }
};

}  // namespace path_tracer
