#include "tuner/explore/priors.hpp"

#include <algorithm>
#include <cmath>

namespace weft::tuner {
namespace {

constexpr std::size_t kMaxStudies = 3;
constexpr std::size_t kMinTrials = 4;

/// Returns a squared distance between two studies. A different setup adds about as much as a
/// feature that differs by a factor of e, and a different machine adds as much again.
double dissimilarity(const Study& study, const Study& other) {
  double sum = (study.setup.machine != other.setup.machine) + (study.setup != other.setup);
  for (const auto& [name, value] : study.traits) {
    const auto theirs = other.traits.find(name);
    sum += theirs == other.traits.end()
               ? 1
               : std::pow(std::asinh(10 * value) - std::asinh(10 * theirs->second), 2);
  }
  return sum;
}

}  // namespace

std::vector<Prior> priors_from(std::span<const Study> others, const Study& study,
                               const SearchSpace& space, const Settings& fallbacks) {
  std::vector<const Study*> nearest;
  for (const Study& other : others) {
    if (other.id != study.id) nearest.push_back(&other);
  }
  std::ranges::stable_sort(nearest, {},
                           [&](const Study* other) { return dissimilarity(study, *other); });

  const Point fallback = project(fallbacks, space.axes());
  std::vector<Prior> priors;
  for (const Study* other : nearest) {
    if (priors.size() == kMaxStudies) break;
    std::vector<Observation> trials;
    for (const Trial& trial : other->standings()) {
      Point point = project(trial.settings, space.axes());
      const bool is_related = std::ranges::count(point, kAbsent) < std::ssize(point);
      for (std::size_t i = 0; i < point.size(); ++i)
        point[i] = point[i] == kAbsent ? fallback[i] : point[i];
      if (is_related) trials.push_back({std::move(point), trial.cost});
    }
    if (trials.size() >= kMinTrials && trials.front().cost != kFailed)
      priors.push_back(Prior::of_trials(space, trials));
  }
  return priors;
}

}  // namespace weft::tuner
