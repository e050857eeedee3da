#include "tuner/explore/live_space.hpp"

#include <algorithm>
#include <utility>

#include <weft/core/error.hpp>
#include <weft_designs/language/text.hpp>

#include "tuner/store/adviser.hpp"

namespace weft::tuner {

LiveSpace::LiveSpace(designs::Space space, const SearchOptions& options)
    : space_(std::move(space)),
      threads_(options.threads),
      axes_(space_.axes().begin(), space_.axes().end()) {
  Axis& threads = axes_.emplace_back(Axis{kRunThreads, {}, {threads_.begin(), threads_.end()}});
  for (const int count : threads_) threads.values.push_back(std::to_string(count));
  axes_.push_back({kRunSimd, options.targets});
}

bool LiveSpace::contains(const Point& point) const {
  return point.back() != kAbsent && point.end()[-2] != kAbsent &&
         space_.contains(without_run(point));
}

Point LiveSpace::with_run(Point point, std::size_t run) const {
  point.push_back(static_cast<int>(run % threads_.size()));
  point.push_back(static_cast<int>(run / threads_.size()));
  return point;
}

/// Consecutive points cycle through the runs. A design is repeated, under another run, only after
/// every design has appeared.
std::vector<Point> LiveSpace::sample(std::size_t count, std::uint64_t seed) const {
  const std::vector<Point> designs = space_.sample(count, seed);
  std::vector<Point> points(std::min(count, designs.size() * runs()));
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::size_t design = i % designs.size();
    points[i] = with_run(designs[design], (design + i / designs.size()) % runs());
  }
  return points;
}

std::vector<Point> LiveSpace::neighbours(const Point& point) const {
  std::vector<Point> found = space_.neighbours(without_run(point));
  for (Point& moved : found) moved.insert(moved.end(), point.end() - 2, point.end());
  for (std::size_t run = 0; run < runs(); ++run) {
    const Point moved = with_run(without_run(point), run);
    if ((moved.back() == point.back()) != (moved.end()[-2] == point.end()[-2]))
      found.push_back(moved);
  }
  return found;
}

Point LiveSpace::starting_from(const std::string& line) const {
  const designs::Space narrow = space_.pinned({line});
  const std::optional<Point> point =
      point_in(space_, settings_at(narrow.default_point(), narrow.axes()));
  if (!point) throw Error("the start {} is not a point of the space", designs::quote(line));
  return with_run(*point);
}

Candidate LiveSpace::candidate_at(const Point& point) const {
  return {settings_at(point, axes_), space_.design_at(without_run(point)),
          threads_[point.end()[-2]], axes_.back().values[point.back()]};
}

}  // namespace weft::tuner
