#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <weft_designs/solver/point_set.hpp>

namespace weft::designs {

/// The points of an outline, for one input.
struct Solution {
  std::shared_ptr<const Outline> outline;
  Features features;
  Axes axes;
  std::vector<Axis> public_axes;

  std::optional<PointSet> points;     ///< the points that can run in this build
  std::vector<PointSet> preferences;  ///< for each `prefer`, the points that satisfy it
  std::optional<Point> default_point;

  /// Throws if an alternate cannot be supported, or nothing satisfies a `require`.
  Solution(std::shared_ptr<const Outline> design, const Features& known, Budget& steps);
};

}  // namespace weft::designs
