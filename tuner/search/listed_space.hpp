#pragma once

#include <cstddef>
#include <vector>

#include "tuner/search/search_space.hpp"

namespace weft::tuner {

/// A search space that is an explicit list of points, such as those that another tuner recorded.
class ListedSpace final : public SearchSpace {
 public:
  /// The points must be distinct. Their order does not affect `sample`.
  ListedSpace(std::vector<Axis> axes, std::vector<Point> points);

  std::span<const Axis> axes() const override { return axes_; }
  bool contains(const Point& point) const override;
  std::vector<Point> sample(std::size_t count, std::uint64_t seed) const override;

  /// Returns the points that differ from `point` in one parameter.
  std::vector<Point> neighbours(const Point& point) const override;

 private:
  std::vector<Axis> axes_;
  std::vector<Point> points_;  ///< sorted
};

}  // namespace weft::tuner
