#include "tuner/explore/effects.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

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

/// Returns the variance of a trial's log(cost): from the model's residuals if enough are left over
/// from the fit, and otherwise from the trials' own samples.
double noise_variance(std::span<const Trial> trials, std::span<const double> residuals,
                      double fitted_terms) {
  constexpr double kMinDegreesOfFreedom = 8;
  const double freedom = static_cast<double>(residuals.size()) - fitted_terms;
  if (freedom >= kMinDegreesOfFreedom)
    return std::inner_product(residuals.begin(), residuals.end(), residuals.begin(), 0.0) / freedom;
  double squares = 0;
  double steps = 0;
  for (const Trial& trial : trials) {
    for (std::size_t i = 1; i < trial.samples.size(); ++i, ++steps)
      squares += std::pow(std::log(trial.samples[i] / trial.samples[i - 1]), 2);
  }
  return squares / (2 * std::max(steps, 1.0));
}

/// Whether a parameter's terms differ by more than noise of this variance would make them, by a
/// chi-squared test at about 1%.
bool stands_out(const std::map<std::string, Term>& values, double variance) {
  double squares = 0;
  for (const auto& [value, term] : values)
    squares += static_cast<double>(term.trials.size() + 1) * term.size * term.size;
  const auto freedom = static_cast<double>(values.size() - 1);
  return squares > variance * (freedom + 3 * std::sqrt(2 * freedom) + 2);
}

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

  double fitted_terms = 1;
  for (const auto& [name, values] : terms) fitted_terms += static_cast<double>(values.size() - 1);
  const double variance = noise_variance(trials, residuals, fitted_terms);

  std::vector<Effect> effects;
  for (const auto& [name, values] : terms) {
    std::vector<Effect::Level> levels;
    for (const auto& [value, term] : values)
      levels.push_back({value, std::exp(term.size), term.trials.size()});
    std::ranges::stable_sort(levels, {}, &Effect::Level::factor);
    const double min_factor = levels.front().factor;
    for (Effect::Level& each : levels) each.factor /= min_factor;
    constexpr double kNoEffect = 1.02;
    if (levels.back().factor < kNoEffect || stands_out(values, variance))
      effects.push_back({name, std::move(levels)});
  }
  std::ranges::stable_sort(effects, std::greater(), &Effect::spread);
  return effects;
}

}  // namespace weft::tuner
