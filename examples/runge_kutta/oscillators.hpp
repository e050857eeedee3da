#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

namespace runge_kutta {

/// Van der Pol's equation, x'' = damping (1 - x^2) x' - x. More damping needs shorter steps.
struct Oscillator {
  double damping;
  std::array<double, 2> initial;  ///< x and x' at time 0
};

struct Solution {
  std::array<double, 2> final;  ///< x and x' at kEndTime; NaN if the solution could not be followed
  std::uint32_t steps;          ///< with those that were rejected
};

inline constexpr double kEndTime = 2;
inline constexpr double kTolerance = 1e-4;  // for the error of one step

/// The damping is from 0.1 to 100, evenly in its logarithm.
inline std::vector<Oscillator> random_oscillators(std::size_t size, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::uniform_real_distribution<double> between(-1, 2);
  std::vector<Oscillator> oscillators(size);
  for (Oscillator& each : oscillators) {
    each = {std::pow(10, between(random)), {between(random), between(random)}};
  }
  return oscillators;
}

}  // namespace runge_kutta
