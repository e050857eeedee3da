#include "tuner/search/prior.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace weft::tuner {
namespace {

constexpr std::size_t kFavourites = 256;

/// The mean speed of the trials that differ from the point in fewest parameters.
double speed_near(const Point& point, const std::vector<std::pair<Point, double>>& speeds) {
  constexpr double kLeastNeighbours = 3;
  struct Ring {
    double trials = 0;
    double speed = 0;
  };
  std::vector<Ring> rings(point.size() + 1);
  for (const auto& [other, speed] : speeds) {
    Ring& ring = rings[std::transform_reduce(point.begin(), point.end(), other.begin(), 0,
                                             std::plus(), std::not_equal_to())];
    ring = {ring.trials + 1, ring.speed + speed};
  }
  Ring near;
  for (const Ring& ring : rings) {
    near = {near.trials + ring.trials, near.speed + ring.speed};
    if (near.trials >= kLeastNeighbours) break;
  }
  return near.speed / near.trials;
}

}  // namespace

Prior Prior::of_trials(const Territory& territory, const std::vector<Observation>& trials) {
  constexpr std::size_t kMostConsulted = 4096;
  const double least = std::ranges::min(trials, {}, &Observation::cost).cost;
  std::map<Point, double> known;
  for (const auto& [point, cost] : trials) known[point] = std::max(known[point], least / cost);

  std::vector<std::pair<Point, double>> ranked(known.begin(), known.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<Point, double>::second);
  Prior prior;
  std::vector<std::pair<Point, double>> consulted;
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    if (i % (ranked.size() / kMostConsulted + 1) == 0) consulted.push_back(ranked[i]);
    if (prior.favourites.size() < kFavourites && territory.contains(ranked[i].first))
      prior.favourites.push_back(ranked[i].first);
  }
  prior.speed = [known = std::move(known), consulted = std::move(consulted)](const Point& point) {
    const auto tried = known.find(point);
    return tried == known.end() ? speed_near(point, consulted) : tried->second;
  };
  return prior;
}

Prior Prior::of_model(const Territory& territory, std::function<double(const Point&)> cost) {
  Prior prior{.favourites = territory.sample(kFavourites, 0)};
  double least = kFailed;
  for (const Point& point : prior.favourites) least = std::min(least, cost(point));
  prior.speed = [least, cost = std::move(cost)](const Point& point) { return least / cost(point); };
  return prior;
}

}  // namespace weft::tuner
