// One bounce of a wavefront path tracer. A step tests one sphere. A path that hits none brings
// light. Any other is absorbed, or is fed back for the next round in a new direction.
#pragma once

#include <limits>
#include <numbers>

#include <weft/lanes.hpp>

#include "scene.hpp"

namespace path_tracer {

struct Bounce : weft::LaneKernel<Path, weft::Channel<Path, "more">, weft::Channel<Light, "light">> {
  using Context = Scene;
  weft::SharedArray<Sphere> spheres;
  void bind(const Scene& scene, auto& memory) { spheres = memory.read(scene.spheres); }

  template <class L> struct State {
    weft::InLanes<L, Path> path;
    L::F32 distance = std::numeric_limits<float>::infinity();
    L::U32 nearest = 0, next = 0;
  };
  template <class L> constexpr State<L> start(auto path) const { return {path}; }
  template <class L> constexpr auto step(State<L>& s) const {
    const auto& [origin, direction, pixel, bounces, seed] = s.path;
    const auto [centre, radius, albedo] = spheres[s.next];
    const auto along = dot(centre - origin, direction);
    const auto entry =
        along - sqrt(radius * radius - dot(centre - origin, centre - origin) + along * along);
    const auto is_nearer = entry > 1e-3 && entry < s.distance;
    s.distance = select(is_nearer, entry, s.distance);
    s.nearest = select(is_nearer, s.next, s.nearest);
    return ++s.next >= spheres.size();
  }
  template <class L> constexpr void finish(const State<L>& s, auto live) const {
    const auto& [origin, direction, pixel, bounces, seed] = s.path;
    const auto [centre, radius, albedo] = spheres[s.nearest];
    typename L::Random random(seed, 2 * bounces + 1);
    const auto [height, turn] = random.two_uniforms();
    const auto z = 2 * height - 1, ring = sqrt(1 - z * z), angle = turn * (2 * std::numbers::pi);
    const auto point = origin + direction * s.distance;
    // The normal plus a random unit vector has the distribution of Lambert's cosine law.
    const auto way =
        (point - centre) / radius + std::array{ring * cos(angle), ring * sin(angle), z};
    emit<"light">(live & !isfinite(s.distance), pixel, bounces);
    emit<"more">(live & (isfinite(s.distance) && random.uniform() < albedo), point,
                 way / sqrt(dot(way, way)), pixel, bounces + 1, seed);
  }
};

}  // namespace path_tracer
