// Solves an initial value problem by Bogacki and Shampine's Runge-Kutta pair of orders 3 and 2.
// Each item adapts its own step size. The solution is in doubles, and the step's control in floats.
#pragma once

#include <cmath>

#include <weft/lanes.hpp>

#include "oscillators.hpp"

namespace runge_kutta {

struct Solve : weft::LaneKernel<Oscillator, Solution> {
  static constexpr auto generate = random_oscillators;
  constexpr void parameters(auto visit) { visit(weft::kVectors); }

  template <class L> struct State {
    L::F64 damping;
    std::array<typename L::F64, 2> y, slope;
    L::F64 time_left = kEndTime, h = 0.01;
    L::U32 steps = 0;
  };
  static constexpr auto slope_at(const auto& y, const auto& damping) {
    return std::array{y[1], damping * (1 - y[0] * y[0]) * y[1] - y[0]};
  }
  template <class L> constexpr State<L> start(auto oscillator) const {
    const auto [damping, y] = oscillator;
    return {damping, y, slope_at(y, damping)};
  }
  template <class L> constexpr auto step(State<L>& s) const {
    const auto h = min(s.h, s.time_left);
    const auto k1 = s.slope;
    const auto k2 = slope_at(s.y + k1 * (h * 0.5), s.damping);
    const auto k3 = slope_at(s.y + k2 * (h * 0.75), s.damping);
    const auto y = s.y + (k1 * (2.0 / 9) + k2 * (1.0 / 3) + k3 * (4.0 / 9)) * h;
    const auto k4 = slope_at(y, s.damping);
    const auto error = (k1 * (-5.0 / 72) + k2 * (1.0 / 12) + k3 * (1.0 / 9) - k4 * 0.125) * h;
    const auto excess = dot(error, error) * (1 / (kTolerance * kTolerance));
    s.y = select(excess <= 1, y, s.y);
    s.slope = select(excess <= 1, k4, k1);
    s.time_left -= select(excess <= 1, h, 0);
    const auto growth = 0.9 * exp2(log2(clamp(convert<float>(excess), 1e-4, 1e4)) * (-1.0 / 6));
    s.h = h * convert<double>(growth);
    return ++s.steps == 1'000'000 || s.time_left == 0 || isnan(s.h);
  }
  template <class L> constexpr auto finish(const State<L>& s) const {
    return std::tuple(select(s.time_left == 0, s.y, NAN), s.steps);
  }
};

}  // namespace runge_kutta
