#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include <weft/lanes/test_batch.hpp>

namespace path_tracer {

using Point = std::array<float, 3>;

struct Sphere {
  Point centre;
  float radius;
  float albedo;  ///< the share of light that its matt surface reflects
};

/// Grey spheres under a sky of brightness 1. The camera is at the origin, and looks along z.
struct Scene {
  std::uint32_t side = 128;    ///< of the square image, in pixels
  std::uint32_t samples = 16;  ///< in each pixel
  std::vector<Sphere> spheres{
      {{0, -101, 4}, 100, 0.5F}, {{-1, 0, 4}, 1, 0.9F}, {{1, -0.4F, 3}, 0.6F, 0.3F}};
};

struct Path {
  Point origin;
  Point direction;  ///< of length 1
  std::uint32_t pixel;
  std::uint32_t bounces;
  std::uint64_t seed;
};

/// A path that has reached the sky. A pixel's brightness is the share of its samples that do.
struct Light {
  std::uint32_t pixel;
  std::uint32_t bounces;
};

/// The first pixels of the smallest image that has so many.
inline weft::TestBatch<std::uint32_t, Scene> pixels(std::size_t size, std::uint64_t /*seed*/) {
  weft::TestBatch<std::uint32_t, Scene> batch{std::vector<std::uint32_t>(size)};
  std::iota(batch.items.begin(), batch.items.end(), 0);
  batch.context.side = static_cast<std::uint32_t>(std::max(std::ceil(std::sqrt(size)), 1.0));
  return batch;
}

}  // namespace path_tracer
