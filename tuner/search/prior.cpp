#include "tuner/search/prior.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace weft::tuner {
namespace {

constexpr std::size_t kSuggestions = 256;

/// Returns the mean speed of the trials that differ from `point` in the fewest parameters. The
/// allowed number of differences grows until at least kMinNeighbours trials are included.
double speed_near(const Point& point, const std::vector<std::pair<Point, double>>& speeds) {
  constexpr double kMinNeighbours = 3;
  struct Totals {
    double trials = 0;
    double speed = 0;
  };
  std::vector<Totals> by_distance(point.size() + 1);
  for (const auto& [other, speed] : speeds) {
    Totals& totals = by_distance[std::transform_reduce(point.begin(), point.end(), other.begin(), 0,
                                                       std::plus(), std::not_equal_to())];
    totals = {totals.trials + 1, totals.speed + speed};
  }
  Totals near;
  for (const Totals& totals : by_distance) {
    near = {near.trials + totals.trials, near.speed + totals.speed};
    if (near.trials >= kMinNeighbours) break;
  }
  return near.speed / near.trials;
}

}  // namespace

Prior Prior::of_trials(const SearchSpace& space, const std::vector<Observation>& trials) {
  constexpr std::size_t kMaxConsulted = 4096;
  const double min_cost = std::ranges::min(trials, {}, &Observation::cost).cost;
  std::map<Point, double> known;
  for (const auto& [point, cost] : trials) known[point] = std::max(known[point], min_cost / cost);

  std::vector<std::pair<Point, double>> ranked(known.begin(), known.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<Point, double>::second);
  Prior prior;
  std::vector<std::pair<Point, double>> consulted;
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    if (i % (ranked.size() / kMaxConsulted + 1) == 0) consulted.push_back(ranked[i]);
    if (prior.suggestions.size() < kSuggestions && space.contains(ranked[i].first))
      prior.suggestions.push_back(ranked[i].first);
  }
  prior.speed = [known = std::move(known), consulted = std::move(consulted)](const Point& point) {
    const auto tried = known.find(point);
    return tried == known.end() ? speed_near(point, consulted) : tried->second;
  };
  return prior;
}

Prior Prior::of_model(const SearchSpace& space, std::function<double(const Point&)> cost) {
  Prior prior{.suggestions = space.sample(kSuggestions, 0)};
  double min_cost = kFailed;
  for (const Point& point : prior.suggestions) min_cost = std::min(min_cost, cost(point));
  prior.speed = [min_cost, cost = std::move(cost)](const Point& point) {
    return min_cost / cost(point);
  };
  return prior;
}

Prior Prior::of_preferences(std::size_t clauses, std::function<std::size_t(const Point&)> kept) {
  return {[clauses, kept = std::move(kept)](const Point& point) {
    return (1 + static_cast<double>(kept(point)) / static_cast<double>(clauses)) / 2;
  }};
}

}  // namespace weft::tuner
