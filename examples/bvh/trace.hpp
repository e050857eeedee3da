// Finds the first sphere that a ray enters, by a walk of a bounding volume hierarchy. A step tests
// one box. The ray goes to the nearer child first, and keeps the other on its own stack.
#pragma once

#include <limits>

#include <weft/lanes.hpp>

#include "scene.hpp"

namespace bvh {

struct Trace : weft::LaneKernel<Ray, Hit> {
  static constexpr auto generate = rays_among_spheres;
  constexpr void parameters(auto visit) { visit(weft::kVectors); }
  using Context = Tree;
  weft::SharedArray<Node> nodes;
  void bind(const Tree& tree, auto& memory) { nodes = memory.resident(tree); }

  template <class L> struct State {
    weft::InLanes<L, Point> origin, way, inverse;
    L::F32 best = std::numeric_limits<float>::infinity();
    L::U32 leaf = 0, node = 0, depth = 0;
    weft::LaneArray<L, std::uint32_t, 31> stack;
  };
  template <class L> constexpr State<L> start(auto ray) const {
    const auto [origin, direction] = ray;
    return {origin, direction, 1 / direction};
  }
  template <class L> constexpr auto step(State<L>& s) const {
    const auto [low, child, high, axis] = nodes[s.node];
    const auto a = (low - s.origin) * s.inverse, b = (high - s.origin) * s.inverse;
    const auto in = min(a, b), out = max(a, b), centre = (low + high) * 0.5 - s.origin;
    const auto enters = max(max(in[0], in[1]), max(in[2], 0));
    const auto meets = enters <= min(min(out[0], out[1]), min(out[2], s.best));
    const auto radius = (high[0] - low[0]) * 0.5, along = dot(centre, s.way);
    const auto distance = along - sqrt(radius * radius - dot(centre, centre) + along * along);
    const auto is_nearer = meets && child == 0 && distance > 0 && distance < s.best;
    s.best = select(is_nearer, distance, s.best);
    s.leaf = select(is_nearer, s.node, s.leaf);

    const auto slope = select(axis == 0, s.way[0], select(axis == 1, s.way[1], s.way[2]));
    const auto backward = convert<std::uint32_t>(slope < 0);
    s.node = select(meets && child != 0, child + backward, s.stack[s.depth - 1]);
    s.stack.set(s.depth, child + 1 - backward);
    s.depth += select(meets && child != 0, 1U, -1U);
    return s.depth == -1;
  }
  template <class L> constexpr auto finish(const State<L>& s) const {
    return std::tuple(s.best, s.leaf);
  }
};

}  // namespace bvh
