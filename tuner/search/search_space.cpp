#include "tuner/search/search_space.hpp"

#include <algorithm>

namespace weft::tuner {

Settings settings_at(const Point& point, std::span<const Axis> axes) {
  Settings settings;
  for (std::size_t i = 0; i < point.size(); ++i) {
    if (point[i] != kAbsent) settings[axes[i].name] = axes[i].values[point[i]];
  }
  return settings;
}

Point project(const Settings& settings, std::span<const Axis> axes) {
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

}  // namespace weft::tuner
