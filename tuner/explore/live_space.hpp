#pragma once

#include <optional>
#include <vector>

#include <weft_designs/space.hpp>

#include "tuner/explore/search_options.hpp"
#include "tuner/trials/design_executor.hpp"

namespace weft::tuner {

/// The search space for trials that are run on this machine. It is a design's space with two more
/// axes at the end: the thread count and the SIMD target. A pair of those is called a run.
class LiveSpace final : public SearchSpace {
 public:
  LiveSpace(designs::Space space, const SearchOptions& options);

  std::span<const Axis> axes() const override { return axes_; }
  bool contains(const Point& point) const override;
  std::vector<Point> sample(std::size_t count, std::uint64_t seed) const override;
  std::vector<Point> neighbours(const Point& point) const override;

  const designs::Space& space() const { return space_; }
  Point default_point() const { return with_run(space_.default_point()); }

  /// `with_run` extends a point of the design's space with a run; run 0 is the default.
  /// `without_run` is its inverse.
  Point with_run(Point point, std::size_t run = 0) const;
  static Point without_run(const Point& point) { return {point.begin(), point.end() - 2}; }

  /// Returns the default point once the settings in `line`, such as `a.b=1 c.d=2`, are pinned.
  /// Throws if that point is not in this space.
  Point starting_from(const std::string& line) const;

  Candidate candidate_at(const Point& point) const;

 private:
  std::size_t runs() const { return threads_.size() * axes_.back().values.size(); }

  designs::Space space_;
  std::vector<int> threads_;
  std::vector<Axis> axes_;
};

}  // namespace weft::tuner
