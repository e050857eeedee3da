#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include <weft/lanes/test_batch.hpp>

namespace bvh {

using Point = std::array<float, 3>;

struct Ray {
  Point origin;
  Point direction;  ///< of length 1
};

struct Hit {
  float distance;      ///< infinite if the ray hits nothing
  std::uint32_t leaf;  ///< 0 if the ray hits nothing
};

/// A box around two children, of which the first is the lower one along `axis`. A leaf has the
/// child 0, and stands for the sphere that fills its box.
struct Node {
  Point low;
  std::uint32_t child;
  Point high;
  std::uint32_t axis;
};

/// Node 0 is the root. The tree is balanced, so it is less than 32 deep.
using Tree = std::vector<Node>;

/// Makes tree[root] the tree of these leaves, by halving them along the longest side of their box.
inline void build(Tree& tree, std::size_t root, std::span<Node> leaves) {
  Node box = leaves.front();
  for (const Node& leaf : leaves) {
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] = std::min(box.low[axis], leaf.low[axis]);
      box.high[axis] = std::max(box.high[axis], leaf.high[axis]);
    }
  }
  if (leaves.size() > 1) {
    const auto side = [&](std::uint32_t axis) { return box.high[axis] - box.low[axis]; };
    box.axis = std::ranges::max({0U, 1U, 2U}, {}, side);
    box.child = static_cast<std::uint32_t>(tree.size());
    const std::size_t half = leaves.size() / 2;
    std::nth_element(
        leaves.begin(), leaves.begin() + std::ssize(leaves) / 2, leaves.end(),
        [&](const Node& a, const Node& b) { return a.low[box.axis] < b.low[box.axis]; });
    tree.resize(tree.size() + 2);
    build(tree, box.child, leaves.first(half));
    build(tree, box.child + 1, leaves.subspan(half));
  }
  tree[root] = box;
}

/// 16,384 small spheres in the unit cube, and rays from random points in random directions.
inline weft::TestBatch<Ray, Tree> rays_among_spheres(std::size_t size, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::uniform_real_distribution<float> unit;
  std::normal_distribution<float> normal;
  const auto point = [&] { return Point{unit(random), unit(random), unit(random)}; };
  std::vector<Node> leaves(1 << 14);
  for (Node& leaf : leaves) {
    const Point low = point();
    const float diameter = 0.01F + 0.02F * unit(random);
    leaf = {.low = low, .high = {low[0] + diameter, low[1] + diameter, low[2] + diameter}};
  }
  weft::TestBatch<Ray, Tree> batch{.context = Tree(1)};
  build(batch.context, 0, leaves);
  while (batch.items.size() < size) {
    const Point way{normal(random), normal(random), normal(random)};
    const float length = std::hypot(way[0], way[1], way[2]);
    batch.items.push_back({point(), {way[0] / length, way[1] / length, way[2] / length}});
  }
  return batch;
}

}  // namespace bvh
