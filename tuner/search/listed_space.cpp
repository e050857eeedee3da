#include "tuner/search/listed_space.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <utility>

namespace weft::tuner {

ListedSpace::ListedSpace(std::vector<Axis> axes, std::vector<Point> points)
    : axes_(std::move(axes)), points_(std::move(points)) {
  std::ranges::sort(points_);
}

bool ListedSpace::contains(const Point& point) const {
  return std::ranges::binary_search(points_, point);
}

std::vector<Point> ListedSpace::sample(std::size_t count, std::uint64_t seed) const {
  std::vector<std::size_t> order(points_.size());
  std::iota(order.begin(), order.end(), 0);
  std::mt19937_64 random(seed);
  std::vector<Point> drawn(std::min(count, order.size()));
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    std::swap(order[i], order[i + random() % (order.size() - i)]);
    drawn[i] = points_[order[i]];
  }
  return drawn;
}

std::vector<Point> ListedSpace::neighbours(const Point& point) const {
  std::vector<Point> found;
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    Point moved = point;
    for (moved[i] = kAbsent; moved[i] < std::ssize(axes_[i].values); ++moved[i]) {
      if (moved[i] != point[i] && contains(moved)) found.push_back(moved);
    }
  }
  return found;
}

}  // namespace weft::tuner
