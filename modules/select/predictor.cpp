#include <weft/select/predictor.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include <weft/core/error.hpp>

namespace weft {
namespace {

/// Returns the log of each time over the best time. A design that failed counts as twice as slow as
/// the slowest, and one that was not run as 10% slower than the slowest.
std::vector<double> slowdowns_of(std::span<const double> times) {
  double fastest = std::numeric_limits<double>::max();
  double slowest = std::numeric_limits<double>::min();
  for (const double time : times) {
    if (!std::isfinite(time)) continue;
    fastest = std::min(fastest, time);
    slowest = std::max(slowest, time);
  }
  std::vector<double> slowdowns(times.size());
  std::ranges::transform(times, slowdowns.begin(), [&](double time) {
    const double assumed = (std::isnan(time) ? 1.1 : 2) * std::max(fastest, slowest);
    return std::log((std::isfinite(time) ? time : assumed) / fastest);
  });
  return slowdowns;
}

double sum_of(std::span<const double> values) { return std::reduce(values.begin(), values.end()); }

/// Whether `losses` are lower than `others`, on the same cases, by over two standard errors.
bool are_clearly_lower(std::span<const double> losses, std::span<const double> others) {
  const double gain = sum_of(others) - sum_of(losses);
  const double mean_gain = gain / static_cast<double>(losses.size());
  double variance = 0;
  for (std::size_t i = 0; i < losses.size(); ++i)
    variance += std::pow(others[i] - losses[i] - mean_gain, 2);
  return gain > 2 * std::sqrt(variance);
}

}  // namespace

std::size_t Forecast::best(double margin) const {
  const auto fastest = std::ranges::min_element(slowdowns);
  return *fastest + margin < slowdowns.front() ? fastest - slowdowns.begin() : 0;
}

Predictor::Predictor(Table table) : table_(std::move(table)), index_(table_) {
  if (table_.rows.empty() || table_.designs.empty()) throw Error("the table is empty");
  for (const Table::Row& row : table_.rows) {
    slowdowns_.push_back(slowdowns_of(row.times));
    if (std::ranges::any_of(row.modelled, [](double time) { return std::isfinite(time); }))
      modelled_.push_back(slowdowns_of(row.modelled));
  }
  if (modelled_.size() < table_.rows.size()) modelled_.clear();
  fit_ = best_fit();
}

/// `modelled` has the model's slowdowns on the new input. Their root mean square difference from a
/// cluster's counts as one more feature.
void Predictor::add_model_distances(Matches& matches, const Vector& modelled) const {
  constexpr double kDeviation = 0.05;  // the difference that counts as one standard deviation
  for (auto& [cluster, distance] : matches) {
    const Vector& theirs = modelled_[index_.rows_in(cluster).front()];
    double mean_square = 0;
    for (std::size_t i = 0; i < theirs.size(); ++i)
      mean_square += std::pow(modelled[i] - theirs[i], 2) / static_cast<double>(theirs.size());
    distance = std::hypot(distance, std::sqrt(mean_square) / kDeviation);
  }
}

/// A cluster's weight is the inverse square of its distance, up to a bound for those that are very
/// near. Its rows share that weight.
Forecast Predictor::blend(std::span<const RowIndex::Match> nearest, const Vector& modelled,
                          double trust) const {
  Forecast forecast{Vector(table_.designs.size())};
  forecast.neighbours.reserve(nearest.size());
  const double very_near = 0.02 * nearest.back().distance + 1e-9;
  double total = 0;
  for (const auto [cluster, distance] : nearest) {
    const double weight = 1 / std::pow(distance + very_near, 2);
    const std::span rows = index_.rows_in(cluster);
    for (const std::size_t row : rows)
      forecast.neighbours.push_back({row, distance, weight / static_cast<double>(rows.size())});
    total += weight;
  }
  Vector corrected;
  for (auto& [row, distance, weight] : forecast.neighbours) {
    weight /= total;
    corrected = slowdowns_[row];
    for (std::size_t i = 0; trust > 0 && i < corrected.size(); ++i)
      corrected[i] += trust * (modelled[i] - modelled_[row][i]);
    const double best = std::ranges::min(corrected);
    for (std::size_t i = 0; i < corrected.size(); ++i)
      forecast.slowdowns[i] += weight * std::exp(corrected[i] - best);
  }
  for (double& mean : forecast.slowdowns) mean = std::log(mean);
  return forecast;
}

std::vector<Predictor::TestCase> Predictor::test_cases(std::size_t neighbours) const {
  constexpr std::size_t kMaxCases = 2048;
  constexpr double kSimilar = 10 * RowIndex::kSame;
  const auto family_of = [&](std::size_t row) { return table_.rows[row].family(); };
  const bool has_families = std::ranges::any_of(
      table_.rows, [&](const Table::Row& row) { return row.family() != family_of(0); });

  std::vector<TestCase> cases;
  const std::size_t stride = index_.clusters() / kMaxCases + 1;
  for (std::size_t cluster = 0; cluster < index_.clusters(); cluster += stride) {
    const std::size_t row = index_.rows_in(cluster).front();
    Matches others = index_.distances_from(table_.rows[row].traits);
    std::erase_if(others, [&](const RowIndex::Match& other) {
      return other.distance < kSimilar ||
             (has_families &&
              std::ranges::count(index_.rows_in(other.cluster), family_of(row), family_of) > 0);
    });
    if (!modelled_.empty()) add_model_distances(others, modelled_[row]);
    keep_nearest(others, neighbours);
    if (!others.empty()) cases.push_back({row, others});
  }
  return cases;
}

/// A case's loss is the time of the design that is picked for it, over its best time.
Predictor::Vector Predictor::losses_on(std::span<const TestCase> cases, Fit fit) const {
  Vector losses;
  for (const auto& [row, nearest] : cases) {
    const Forecast forecast =
        blend(std::span(nearest).first(std::min(fit.neighbours, nearest.size())),
              modelled_.empty() ? Vector() : modelled_[row], fit.trust);
    losses.push_back(std::exp(slowdowns_[row][forecast.best()]));
  }
  return losses;
}

Predictor::Fit Predictor::best_fit() const {
  // Where cross-validation cannot tell, k is the square root of the table's size, as is usual, and
  // the machine model is trusted fully.
  const auto usual = static_cast<std::size_t>(std::ceil(std::sqrt(index_.clusters())));
  Fit best{usual, modelled_.empty() ? 0.0 : 1.0};
  const std::vector<TestCase> cases = test_cases(3 * usual);
  Vector lowest = losses_on(cases, best);
  const auto consider = [&](Fit fit, const auto& is_better) {
    Vector losses = losses_on(cases, fit);
    if (!is_better(losses, lowest)) return;
    best = fit;
    lowest = std::move(losses);
  };
  const auto are_lower = [](const Vector& a, const Vector& b) { return sum_of(a) < sum_of(b); };
  for (const double trust : {0.5, 0.25, 0.0}) {
    if (trust < best.trust) consider({usual, trust}, are_lower);
  }
  // A few large losses decide these sums, so another k can score well by luck.
  for (const std::size_t neighbours : {3 * usual, (usual + 2) / 3})
    consider({neighbours, best.trust}, are_clearly_lower);
  return best;
}

Forecast Predictor::forecast(const Traits& traits, std::span<const double> modelled) const {
  Matches nearest = index_.distances_from(traits);
  // If the table has this very input, the other neighbours are ignored.
  const auto differs = [](const RowIndex::Match& each) { return each.distance >= RowIndex::kSame; };
  if (!std::ranges::all_of(nearest, differs)) std::erase_if(nearest, differs);

  const bool uses_model = !modelled.empty() && !modelled_.empty();
  const Vector modelled_slowdowns = slowdowns_of(modelled);
  if (uses_model) add_model_distances(nearest, modelled_slowdowns);
  keep_nearest(nearest, fit_.neighbours);
  return blend(nearest, modelled_slowdowns, uses_model ? fit_.trust : 0);
}

bool Predictor::covers(const Traits& traits, const Forecast& forecast) const {
  constexpr double kNextToNothing = 0.1;
  return std::ranges::any_of(forecast.neighbours, [&](const Forecast::Neighbour& neighbour) {
    double excess = 0;
    for (const auto& [name, theirs] : table_.rows[neighbour.row].traits) {
      const auto own = traits.find(name);
      if (own == traits.end()) continue;
      const double ratio =
          (std::abs(own->second) + kNextToNothing) / (std::abs(theirs) + kNextToNothing);
      excess += std::abs(std::log(ratio)) - std::log(3);
    }
    return excess <= 0;
  });
}

}  // namespace weft
