#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <weft/core/parameter.hpp>
#include <weft_designs/solver/point.hpp>

namespace weft::tuner {

using designs::Axis;
using designs::kAbsent;
using designs::Point;

inline Settings settings_at(const Point& point, std::span<const Axis> axes) {
  Settings settings;
  for (std::size_t i = 0; i < point.size(); ++i) {
    if (point[i] != kAbsent) settings[axes[i].name] = axes[i].values[point[i]];
  }
  return settings;
}

/// Returns the point on these axes that has the settings. An axis gets kAbsent if the settings do
/// not name it, or give it a value that it lacks.
inline Point project(const Settings& settings, std::span<const Axis> axes) {
  Point point(axes.size(), kAbsent);
  for (std::size_t i = 0; i < point.size(); ++i) {
    const auto& [name, values, numbers] = axes[i];
    const auto setting = settings.find(name);
    if (setting == settings.end()) continue;
    const auto value = std::ranges::find(values, setting->second);
    if (value != values.end()) point[i] = static_cast<int>(value - values.begin());
  }
  return point;
}

/// The set of points that a search may try. Each axis is a parameter, and a point holds for each
/// axis the index of its value, or kAbsent. A search space knows nothing of costs.
class SearchSpace {
 public:
  virtual ~SearchSpace() = default;

  virtual std::span<const Axis> axes() const = 0;
  virtual bool contains(const Point& point) const = 0;

  /// Returns `count` distinct points, drawn uniformly, or all the points if there are fewer. A
  /// longer sample with the same seed starts with the shorter one.
  virtual std::vector<Point> sample(std::size_t count, std::uint64_t seed) const = 0;

  /// Returns the points that a local search can reach from `point` in one step.
  virtual std::vector<Point> neighbours(const Point& point) const = 0;

  /// Returns the point that has exactly these settings, or nullopt.
  std::optional<Point> find(const Settings& settings) const {
    Point point = project(settings, axes());
    if (settings_at(point, axes()) != settings || !contains(point)) return std::nullopt;
    return point;
  }
};

}  // namespace weft::tuner
