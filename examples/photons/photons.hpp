#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace photons {

inline constexpr float kThickness = 20;  // of the slab, in mean free paths

struct Fate {
  float depth;  ///< below 0 if the photon was reflected, and past kThickness if it got through
  std::uint32_t steps;
};

/// A photon is the seed of its own random numbers.
inline std::vector<std::uint64_t> numbered_seeds(std::size_t size, std::uint64_t seed) {
  std::vector<std::uint64_t> seeds(size);
  std::iota(seeds.begin(), seeds.end(), seed << 32);
  return seeds;
}

}  // namespace photons
