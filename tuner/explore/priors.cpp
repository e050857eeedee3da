#include "tuner/explore/priors.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <weft_designs/language/outline.hpp>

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

std::vector<Prior> priors_for(const LiveSpace& space, const Study& study,
                              std::span<const Study> others) {
  std::vector<const Study*> nearest;
  for (const Study& other : others) {
    if (other.id != study.id) nearest.push_back(&other);
  }
  std::ranges::stable_sort(nearest, {},
                           [&](const Study* other) { return dissimilarity(study, *other); });

  std::vector<Prior> priors;
  for (const Study* other : nearest) {
    if (priors.size() == kMaxStudies) break;
    std::vector<Observation> trials;
    for (const Trial& trial : other->standings()) {
      Point point = project(trial.settings, space.axes());
      // A thread count or SIMD target that is not in this space is replaced by the default.
      for (int& value : point | std::views::drop(point.size() - 2)) value = std::max(value, 0);
      trials.push_back({std::move(point), trial.cost});
    }
    if (trials.size() >= kMinTrials && trials.front().cost != kFailed)
      priors.push_back(Prior::of_trials(space, trials));
  }

  const auto preferences = static_cast<double>(
      std::ranges::count(space.space().outline().clauses, false, &designs::Clause::required));
  if (preferences > 0) {
    priors.push_back({[&space, preferences](const Point& point) {
      const auto kept = static_cast<double>(space.space().score(LiveSpace::without_run(point)));
      return (1 + kept / preferences) / 2;
    }});
  }
  return priors;
}

}  // namespace weft::tuner
