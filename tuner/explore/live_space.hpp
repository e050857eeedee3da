#pragma once

#include <optional>
#include <vector>

#include <weft_designs/space.hpp>

#include "tuner/explore/search_options.hpp"
#include "tuner/trials/runner.hpp"

namespace weft::tuner {

/// A design's space, with two more axes at its end: the threads, and the SIMD target.
class LiveSpace final : public Territory {
 public:
  LiveSpace(designs::Space space, const Brief& brief);

  std::span<const Axis> axes() const override { return axes_; }
  bool contains(const Point& point) const override;
  std::vector<Point> sample(std::size_t count, std::uint64_t seed) const override;
  std::vector<Point> neighbours(const Point& point) const override;

  const designs::Space& space() const { return space_; }
  Point default_point() const { return outer(space_.default_point()); }

  /// A point of the design's own space, under one of the runs; the first is the default.
  Point outer(Point point, std::size_t run = 0) const;
  static Point inner(const Point& point) { return {point.begin(), point.end() - 2}; }

  /// The point that has just these settings, if there is one.
  std::optional<Point> find(const Settings& settings) const;

  /// The default point under a line of settings. Throws if it is not in this space.
  Point starting_from(const std::string& line) const;

  Candidate candidate_at(const Point& point) const;

 private:
  std::size_t runs() const { return threads_.size() * axes_.back().values.size(); }

  designs::Space space_;
  std::vector<int> threads_;
  std::vector<Axis> axes_;
};

}  // namespace weft::tuner
