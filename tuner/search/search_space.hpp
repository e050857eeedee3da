#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <weft/core/parameter.hpp>
#include <weft_designs/solver/point.hpp>

namespace weft::tuner {

using designs::Axis;
using designs::kAbsent;
using designs::Point;

/// The points that a search may try. It says nothing of their costs.
class Territory {
 public:
  virtual ~Territory() = default;

  virtual std::span<const Axis> axes() const = 0;
  virtual bool contains(const Point& point) const = 0;

  /// Distinct points, drawn uniformly: all of them if there are fewer than `count`. A longer
  /// sample with the same seed starts with the shorter one.
  virtual std::vector<Point> sample(std::size_t count, std::uint64_t seed) const = 0;

  /// The points one move away.
  virtual std::vector<Point> neighbours(const Point& point) const = 0;
};

Settings settings_at(const Point& point, std::span<const Axis> axes);

/// Where the settings lie on these axes. A value that an axis lacks is kAbsent.
Point project(const Settings& settings, std::span<const Axis> axes);

}  // namespace weft::tuner
