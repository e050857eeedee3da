#pragma once

#include <cstddef>
#include <vector>

#include "tuner/search/search_space.hpp"

namespace weft::tuner {

/// A territory whose points are all written out, as in a recorded space.
class Listed final : public Territory {
 public:
  /// The points are distinct. No draw depends on their order.
  Listed(std::vector<Axis> axes, std::vector<Point> points);

  std::span<const Axis> axes() const override { return axes_; }
  bool contains(const Point& point) const override;
  std::vector<Point> sample(std::size_t count, std::uint64_t seed) const override;

  /// Those that differ in one parameter.
  std::vector<Point> neighbours(const Point& point) const override;

 private:
  std::vector<Axis> axes_;
  std::vector<Point> points_;  ///< sorted
};

}  // namespace weft::tuner
