#include "tuner/explore/effects.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace weft::tuner {
namespace {

/// One term of the additive model of log(cost), and the trials to which it applies.
struct Term {
  std::vector<std::size_t> trials;
  double size = 0;

  /// One step of backfitting: sets the term to the mean partial residual of its trials. `shrinkage`
  /// is added to their count, which pulls a term with few trials towards 0.
  void refit(std::vector<double>& residuals, double shrinkage) {
    double sum = 0;
    for (const std::size_t trial : trials) sum += residuals[trial] + size;
    const double fitted = sum / (static_cast<double>(trials.size()) + shrinkage);
    for (const std::size_t trial : trials) residuals[trial] -= fitted - size;
    size = fitted;
  }
};

}  // namespace

std::vector<Effect> effects_in(std::span<const Trial> trials) {
  constexpr int kSweeps = 200;
  std::vector<double> residuals;
  Term level;
  std::map<std::string, std::map<std::string, Term>> terms;
  for (const Trial& trial : trials) {
    if (!trial.succeeded()) continue;
    level.trials.push_back(residuals.size());
    for (const auto& [name, value] : trial.settings)
      terms[name][value].trials.push_back(residuals.size());
    residuals.push_back(std::log(trial.cost));
  }
  std::erase_if(terms, [](const auto& parameter) { return parameter.second.size() < 2; });
  for (int sweep = 0; sweep < kSweeps && !terms.empty(); ++sweep) {
    level.refit(residuals, 0);
    for (auto& [name, values] : terms) {
      for (auto& [value, term] : values) term.refit(residuals, 1);
    }
  }

  std::vector<Effect> effects;
  for (const auto& [name, values] : terms) {
    std::vector<Effect::Level> levels;
    for (const auto& [value, term] : values)
      levels.push_back({value, std::exp(term.size), term.trials.size()});
    std::ranges::stable_sort(levels, {}, &Effect::Level::factor);
    const double min_factor = levels.front().factor;
    for (Effect::Level& each : levels) each.factor /= min_factor;
    effects.push_back({name, std::move(levels)});
  }
  std::ranges::stable_sort(effects, std::greater(), &Effect::spread);
  return effects;
}

}  // namespace weft::tuner
