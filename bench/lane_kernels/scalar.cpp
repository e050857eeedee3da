// This file is compiled with -O3 -march=native.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "bench/lane_kernels/peers.hpp"

namespace {

std::array<float, 2> two_uniforms(std::uint64_t seed, std::uint32_t draw) {
  auto key = static_cast<std::uint32_t>(seed);
  auto right = static_cast<std::uint32_t>(seed >> 32);
  std::uint32_t left = draw;
  for (int round = 0; round < 10; ++round, key += 0x9E37'79B9) {
    const std::uint64_t product = std::uint64_t{left} * 0xD256'D193;
    left = static_cast<std::uint32_t>(product >> 32) ^ key ^ right;
    right = static_cast<std::uint32_t>(product);
  }
  return {static_cast<float>(left >> 8 | 1) * 0x1p-24F,
          static_cast<float>(right >> 8 | 1) * 0x1p-24F};
}

bvh::Hit first_hit(const bvh::Ray& ray, const bvh::Node* nodes) {
  const auto& [origin, direction] = ray;
  const bvh::Point inverse{1 / direction[0], 1 / direction[1], 1 / direction[2]};
  bvh::Hit hit{std::numeric_limits<float>::infinity(), 0};
  std::array<std::uint32_t, 32> stack;
  for (std::uint32_t place = 0, depth = 0;;) {
    const bvh::Node& node = nodes[place];
    float in = 0;
    float out = hit.distance;
    for (int axis = 0; axis < 3; ++axis) {
      const float a = (node.low[axis] - origin[axis]) * inverse[axis];
      const float b = (node.high[axis] - origin[axis]) * inverse[axis];
      in = std::max(in, std::min(a, b));
      out = std::min(out, std::max(a, b));
    }
    if (in <= out && node.child != 0) {
      const std::uint32_t backward = direction[node.axis] < 0 ? 1 : 0;
      stack[depth++] = node.child + 1 - backward;
      place = node.child + backward;
      continue;
    }
    if (in <= out) {
      float along = 0;
      float square = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const float centre = (node.low[axis] + node.high[axis]) / 2 - origin[axis];
        along += centre * direction[axis];
        square += centre * centre;
      }
      const float radius = (node.high[0] - node.low[0]) / 2;
      const float inside = radius * radius - square + along * along;
      const float entry = inside < 0 ? 0 : along - std::sqrt(inside);
      if (entry > 0 && entry < hit.distance) hit = {entry, place};
    }
    if (depth == 0) return hit;
    place = stack[--depth];
  }
}

runge_kutta::Solution solve(const runge_kutta::Oscillator& oscillator, double left,
                            double tolerance) {
  const auto force = [&](double x, double v) { return oscillator.damping * (1 - x * x) * v - x; };
  auto [x, v] = oscillator.initial;
  double a = force(x, v);
  std::uint32_t steps = 0;
  for (double h = 0.01; left > 0; ++steps) {
    h = std::min(h, left);
    const double v2 = v + a * h * 0.5;
    const double a2 = force(x + v * h * 0.5, v2);
    const double v3 = v + a2 * h * 0.75;
    const double a3 = force(x + v2 * h * 0.75, v3);
    const double x4 = x + (v * (2.0 / 9) + v2 * (1.0 / 3) + v3 * (4.0 / 9)) * h;
    const double v4 = v + (a * (2.0 / 9) + a2 * (1.0 / 3) + a3 * (4.0 / 9)) * h;
    const double a4 = force(x4, v4);
    const double dx = (v * (-5.0 / 72) + v2 * (1.0 / 12) + v3 * (1.0 / 9) - v4 * 0.125) * h;
    const double dv = (a * (-5.0 / 72) + a2 * (1.0 / 12) + a3 * (1.0 / 9) - a4 * 0.125) * h;
    const double excess = (dx * dx + dv * dv) * (1 / (tolerance * tolerance));
    if (excess <= 1) x = x4, v = v4, a = a4, left -= h;
    h *= 0.9F * std::pow(std::clamp(static_cast<float>(excess), 1e-4F, 1e4F), -1.0F / 6);
  }
  return {{x, v}, steps};
}

}  // namespace

void distances_scalar(const edit_distance::Pair* pairs, int count, std::uint32_t* distances) {
  for (int i = 0; i < count; ++i) {
    const auto [pattern, text] = pairs[i];
    std::array<std::uint64_t, 8> matches{};
    std::uint64_t row = 1;
    for (const char letter : pattern) matches[letter >> 1 & 7] |= std::exchange(row, row << 1);
    std::uint64_t up = ~0ULL;
    std::uint64_t down = 0;
    for (const char letter : text) {
      const std::uint64_t reached = matches[letter >> 1 & 7] | down;
      const std::uint64_t same = (((reached & up) + up) ^ up) | reached;
      const std::uint64_t gains = (down | ~(same | up)) << 1 | 1;
      up = (up & same) << 1 | ~(same | gains);
      down = gains & same;
    }
    distances[i] = static_cast<std::uint32_t>(text.size() + std::popcount(up & (row - 1)) -
                                              std::popcount(down & (row - 1)));
  }
}

void votes_scalar(const forest::Sample* samples, int count, std::int32_t* votes,
                  const forest::Node* nodes, std::uint32_t trees) {
  for (int i = 0; i < count; ++i) {
    std::int32_t sum = 0;
    for (std::uint32_t tree = 0; tree < trees; ++tree) {
      const forest::Node* node = nodes + tree;
      while (node->child != 0) {
        node = nodes + node->child + (samples[i][node->feature] > node->threshold ? 1 : 0);
      }
      sum += node->vote;
    }
    votes[i] = sum;
  }
}

void fates_scalar(const std::uint64_t* seeds, int count, photons::Fate* fates, float thickness) {
  for (int i = 0; i < count; ++i) {
    photons::Fate fate{0, 0};
    while (fate.depth >= 0 && fate.depth <= thickness) {
      const auto [length, angle] = two_uniforms(seeds[i], fate.steps++);
      fate.depth -= std::log(length) * std::cos(angle * std::numbers::pi_v<float>);
    }
    fates[i] = fate;
  }
}

void hits_scalar(const bvh::Ray* rays, int count, bvh::Hit* hits, const bvh::Node* nodes) {
  for (int i = 0; i < count; ++i) hits[i] = first_hit(rays[i], nodes);
}

void solutions_scalar(const runge_kutta::Oscillator* oscillators, int count,
                      runge_kutta::Solution* solutions, double end_time, double tolerance) {
  for (int i = 0; i < count; ++i) solutions[i] = solve(oscillators[i], end_time, tolerance);
}
