#include <weft/select/predictor.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include <weft/core/error.hpp>
#include <weft/select/cholesky.hpp>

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

}  // namespace

std::size_t Forecast::best(double margin) const {
  const auto fastest = std::ranges::min_element(slowdowns);
  return *fastest + margin < slowdowns.front() ? fastest - slowdowns.begin() : 0;
}

Predictor::Predictor(Table table) : table_(std::move(table)) {
  if (table_.rows.empty() || table_.designs.empty()) throw Error("the table is empty");
  for (const std::string& feature : table_.features()) {
    Vector values;
    for (const Table::Row& row : table_.rows) {
      if (row.traits.contains(feature)) values.push_back(row.traits.at(feature));
    }
    if (std::ranges::min(values) == std::ranges::max(values)) continue;
    Scale scale{feature, std::numeric_limits<double>::max(), 0, 0};
    for (const double value : values) {
      if (value != 0) scale.unit = std::min(scale.unit, std::abs(value));
    }
    const auto count = static_cast<double>(values.size());
    for (double& value : values) scale.mean += (value = std::asinh(value / scale.unit)) / count;
    for (const double value : values) scale.deviation += std::pow(value - scale.mean, 2) / count;
    scale.deviation = std::sqrt(scale.deviation);
    if (std::isnormal(scale.deviation)) scales_.push_back(scale);
  }
  for (const Table::Row& row : table_.rows) {
    for (double& value : standard_.emplace_back(standardised(row.traits)))
      value = std::isnan(value) ? 0 : value;
    slowdowns_.push_back(slowdowns_of(row.times));
    if (!row.modelled.empty()) modelled_.push_back(slowdowns_of(row.modelled));
  }
  if (modelled_.size() < table_.rows.size()) modelled_.clear();
  fit_ = best_fit();
  use_metric(fit_.shrinkage);
}

Predictor::Vector Predictor::standardised(const Traits& traits) const {
  Vector place(scales_.size());
  std::ranges::transform(scales_, place.begin(), [&](const Scale& scale) {
    const auto trait = traits.find(scale.feature);
    if (trait == traits.end()) return std::nan("");
    return (std::asinh(trait->second / scale.unit) - scale.mean) / scale.deviation;
  });
  return place;
}

Predictor::Vector Predictor::whitened(Vector place) const {
  cholesky::solve(root_, place);
  return place;
}

/// Uses the Mahalanobis distance, so that correlated features are not counted twice, and a change
/// in their ratio does count.
void Predictor::use_metric(double shrinkage) {
  const std::size_t side = scales_.size();
  const double share = (1 - shrinkage) / static_cast<double>(standard_.size());
  root_.assign(side * side, 0);
  for (std::size_t i = 0; i < side; ++i) {
    root_[i * side + i] = shrinkage;
    for (const Vector& row : standard_) {
      for (std::size_t j = 0; j <= i; ++j) root_[i * side + j] += share * row[i] * row[j];
    }
  }
  cholesky::factor(root_, side);
  places_.clear();
  for (const Vector& row : standard_) places_.push_back(whitened(row));
}

std::vector<Forecast::Neighbour> Predictor::nearest(
    const Vector& place, const std::vector<Vector>& places, std::size_t count,
    const std::function<bool(std::size_t)>& is_left_out) {
  std::vector<Forecast::Neighbour> all;
  all.reserve(places.size());
  for (std::size_t row = 0; row < places.size(); ++row) {
    double squares = 0;
    for (std::size_t i = 0; i < place.size(); ++i) {
      const double gap = place[i] - places[row][i];
      squares += std::isnan(gap) ? 0 : gap * gap;
    }
    if (!is_left_out || !is_left_out(row)) all.push_back({row, squares, 0});
  }
  const auto end = all.begin() + static_cast<std::ptrdiff_t>(std::min(count, all.size()));
  std::ranges::partial_sort(all, end, {},
                            [](const auto& each) { return std::pair(each.distance, each.row); });
  all.erase(end, all.end());
  for (Forecast::Neighbour& each : all) each.distance = std::sqrt(each.distance);
  return all;
}

/// A neighbour's weight is the inverse of its distance, up to a bound for those that are very near.
Forecast Predictor::blend(std::span<const Forecast::Neighbour> neighbours, const Vector& modelled,
                          double trust) const {
  Forecast forecast{Vector(table_.designs.size()), {neighbours.begin(), neighbours.end()}};
  const double near = 0.1 * neighbours.back().distance + 1e-9;
  double total = 0;
  for (auto& [row, distance, weight] : forecast.neighbours) total += weight = 1 / (distance + near);
  for (auto& [row, distance, weight] : forecast.neighbours) {
    weight /= total;
    for (std::size_t i = 0; i < forecast.slowdowns.size(); ++i) {
      const double shift = trust == 0 ? 0 : trust * (modelled[i] - modelled_[row][i]);
      forecast.slowdowns[i] += weight * (slowdowns_[row][i] + shift);
    }
  }
  return forecast;
}

Predictor::Fit Predictor::best_fit() {
  constexpr std::array<std::size_t, 8> kCounts{1, 2, 4, 6, 10, 16, 24, 40};
  constexpr std::size_t kMaxTested = 2048;
  const std::size_t rows = table_.rows.size();
  const Vector trusts = modelled_.empty() ? Vector{0} : Vector{0, 0.25, 0.5, 1};
  // With too few rows for cross-validation, the machine model is trusted fully.
  Fit best{.trust = trusts.back()};
  if (rows < 3) return best;

  std::set<std::string_view> families;
  for (const Table::Row& row : table_.rows) families.insert(row.family());
  double min_loss = std::numeric_limits<double>::infinity();
  for (const double shrinkage : {1.0, 0.2, 0.02}) {
    use_metric(shrinkage);
    Vector losses(kCounts.size() * trusts.size());
    for (std::size_t row = 0; row < rows; row += rows / kMaxTested + 1) {
      const std::vector all =
          nearest(places_[row], places_, kCounts.back(), [&](std::size_t other) {
            return families.size() < 3 ? other == row
                                       : table_.rows[other].family() == table_.rows[row].family();
          });
      const Vector& modelled = modelled_.empty() ? slowdowns_[row] : modelled_[row];
      for (std::size_t i = 0; i < losses.size(); ++i) {
        const std::span some =
            std::span(all).first(std::min(kCounts[i / trusts.size()], all.size()));
        losses[i] += slowdowns_[row][blend(some, modelled, trusts[i % trusts.size()]).best()];
      }
    }
    for (std::size_t i = 0; i < losses.size(); ++i) {
      if (losses[i] >= min_loss) continue;
      min_loss = losses[i];
      best = {shrinkage, kCounts[i / trusts.size()], trusts[i % trusts.size()]};
    }
  }
  return best;
}

Forecast Predictor::forecast(const Traits& traits, std::span<const double> modelled) const {
  // If the table has this very input, the other neighbours are ignored.
  constexpr double kSameInput = 0.005;
  Vector place = standardised(traits);
  const bool whole = std::ranges::none_of(place, [](double value) { return std::isnan(value); });
  std::vector near = whole ? nearest(whitened(std::move(place)), places_, fit_.neighbours, {})
                           : nearest(place, standard_, fit_.neighbours, {});
  if (near.front().distance < kSameInput)
    std::erase_if(near, [](const auto& each) { return each.distance >= kSameInput; });
  return blend(near, slowdowns_of(modelled), modelled.empty() ? 0 : fit_.trust);
}

bool Predictor::covers(const Traits& traits, const Forecast& forecast) const {
  constexpr double kNextToNothing = 0.1;
  double excess = 0;
  for (const auto& [name, theirs] : table_.rows[forecast.neighbours.front().row].traits) {
    const auto own = traits.find(name);
    if (own == traits.end()) continue;
    const double ratio =
        (std::abs(own->second) + kNextToNothing) / (std::abs(theirs) + kNextToNothing);
    excess += std::abs(std::log(ratio)) - std::log(3);
  }
  return excess <= 0;
}

}  // namespace weft
