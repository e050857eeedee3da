#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <weft/core/design.hpp>
#include <weft/core/features.hpp>
#include <weft_designs/solver/count.hpp>
#include <weft_designs/solver/point.hpp>

namespace weft::designs {

class Budget;
struct Outline;
struct Solution;

/// All the points of a design that can run in this build. A point is one choice of a value for each
/// listed parameter. The points are never enumerated, so a space may be huge. A space is immutable:
/// copies are cheap, and threads may share one.
class Space {
 public:
  /// Spaces come from `load`.
  Space(std::shared_ptr<const Outline> outline, const Features& features, Budget& steps);

  /// The default point under these settings: `pinned(settings).default_point()`, as a design.
  Design design(const std::vector<std::string>& settings = {}) const;

  /// The points that have these settings. Each is `MODULE.PARAMETER=VALUE`, or several of those
  /// with spaces between, and the last value given for a parameter is used. The file need not list
  /// the value, or the parameter. Throws, with the reason, if no point is left.
  Space pinned(const std::vector<std::string>& settings) const;

  /// The points that have none of these settings. Throws if no point is left.
  Space without(const std::vector<std::string>& settings) const;

  /// The space for an input with these features. Throws if a `require` then leaves no point.
  Space given(const Features& features) const;

  const std::string& name() const;
  const Outline& outline() const;
  std::span<const Axis> axes() const;

  /// The number of points. It is 0 only for a design that needs a GPU when there is none.
  const Count& size() const;

  /// The point with the earliest alternates among those that satisfy the `prefer` clauses. A clause
  /// that conflicts with earlier ones is ignored. Throws, with the reason, if there are no points.
  const Point& default_point() const;

  bool contains(const Point& point) const;

  /// Returns the point, or one that differs from it only in settings that have no effect, if the
  /// space contains either. The space keeps only one alternate of each such setting.
  std::optional<Point> equivalent(Point point) const;

  // The functions below throw if given a point, or an index, that is not in the space.

  Point at(const Count& index) const;
  Count index_of(const Point& point) const;

  /// Distinct points, drawn uniformly: all of them if there are fewer than `count`. A longer
  /// sample with the same seed starts with the shorter one.
  std::vector<Point> sample(std::size_t count, std::uint64_t seed) const;

  /// The points one move away. A move gives a parameter another of its words, or its next number
  /// up or down, and then changes as few others as the constraints allow.
  std::vector<Point> neighbours(const Point& point) const;

  /// The number of `prefer` clauses that the point does not break: more is better.
  std::size_t score(const Point& point) const;

  /// The point as one line of settings, from which `design` makes it again.
  std::string settings_at(const Point& point) const;

  /// Throws a Mistake if a module reads a column or an arena that no module upstream writes.
  Design design_at(const Point& point) const;

 private:
  void expect_inside(const Point& point) const;

  std::shared_ptr<const Solution> solution_;
};

}  // namespace weft::designs
