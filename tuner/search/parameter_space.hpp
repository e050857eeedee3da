#pragma once

#include <optional>
#include <vector>

#include <weft_designs/parameters/parameter_list.hpp>
#include <weft_designs/solver/point_set.hpp>

#include "tuner/search/prior.hpp"

namespace weft::tuner {

/// The points that a program's parameters and clauses allow. They are never enumerated, so the
/// space may be huge.
class ParameterSpace final : public SearchSpace {
 public:
  /// Throws if there is no parameter, or if nothing satisfies a `require`.
  explicit ParameterSpace(const designs::ParameterList& list);

  std::span<const Axis> axes() const override { return axes_; }
  bool contains(const Point& point) const override { return points_->contains(point); }
  std::vector<Point> sample(std::size_t count, std::uint64_t seed) const override;

  /// Returns the points that give one parameter another value, and change as few others as the
  /// clauses allow.
  std::vector<Point> neighbours(const Point& point) const override;

  /// The point with the earliest values among those that satisfy the `prefer` clauses.
  const Point& default_point() const { return default_; }

  /// Returns a prior from the `prefer` clauses, if there are any. This space must outlive it.
  std::optional<Prior> preferences() const;

 private:
  std::vector<Axis> axes_;
  std::optional<designs::PointSet> points_;
  std::vector<designs::PointSet> preferred_;  ///< for each `prefer`, the points that satisfy it
  Point default_;
};

}  // namespace weft::tuner
