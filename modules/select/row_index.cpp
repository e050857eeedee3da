#include <weft/select/row_index.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include <weft/select/cholesky.hpp>

namespace weft {

RowIndex::RowIndex(const Table& table) : scales_(scales_of(table)) {
  // A cluster is the rows in one cell of a grid.
  std::map<Vector, std::size_t> cluster_in_cell;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    Vector features = standardised(table.rows[row].traits);
    for (double& value : features) value = std::isnan(value) ? 0 : value;
    Vector cell = features;
    for (double& value : cell) value = std::round(value / (2 * kSame));
    const auto [entry, is_new] = cluster_in_cell.try_emplace(std::move(cell), clusters_.size());
    if (is_new) clusters_.push_back({.standardised = std::move(features)});
    clusters_[entry->second].rows.push_back(row);
  }
  whiten_clusters();
}

std::vector<RowIndex::Scale> RowIndex::scales_of(const Table& table) {
  std::vector<Scale> scales;
  for (const std::string& feature : table.features()) {
    Vector values;
    for (const Table::Row& row : table.rows) {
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
    if (std::isnormal(scale.deviation)) scales.push_back(scale);
  }
  return scales;
}

RowIndex::Vector RowIndex::standardised(const Traits& traits) const {
  Vector features(scales_.size());
  std::ranges::transform(scales_, features.begin(), [&](const Scale& scale) {
    const auto trait = traits.find(scale.feature);
    if (trait == traits.end()) return std::nan("");
    return (std::asinh(trait->second / scale.unit) - scale.mean) / scale.deviation;
  });
  return features;
}

void RowIndex::whiten_clusters() {
  // The correlations are shrunk towards 0, or a direction in which the rows hardly vary would
  // dominate every distance.
  constexpr double kShrinkage = 0.05;
  const std::size_t side = scales_.size();
  double rows = 0;
  for (const Cluster& cluster : clusters_) rows += static_cast<double>(cluster.rows.size());
  root_.assign(side * side, 0);
  for (std::size_t i = 0; i < side; ++i) {
    root_[i * side + i] = kShrinkage;
    for (const Cluster& cluster : clusters_) {
      const double weight = (1 - kShrinkage) * static_cast<double>(cluster.rows.size()) / rows;
      for (std::size_t j = 0; j <= i; ++j)
        root_[i * side + j] += weight * cluster.standardised[i] * cluster.standardised[j];
    }
  }
  cholesky::factor(root_, side);
  for (Cluster& cluster : clusters_) {
    cluster.whitened = cluster.standardised;
    cholesky::solve(root_, cluster.whitened);
  }
}

std::vector<RowIndex::Match> RowIndex::distances_from(const Traits& traits) const {
  Vector own = standardised(traits);
  // Whitening mixes the features, so it needs all of them.
  const bool complete = std::ranges::none_of(own, [](double value) { return std::isnan(value); });
  if (complete) cholesky::solve(root_, own);

  std::vector<Match> matches;
  matches.reserve(clusters_.size());
  for (const Cluster& cluster : clusters_) {
    const Vector& theirs = complete ? cluster.whitened : cluster.standardised;
    double squares = 0;
    for (std::size_t i = 0; i < own.size(); ++i) {
      const double gap = own[i] - theirs[i];
      squares += std::isnan(gap) ? 0 : gap * gap;
    }
    matches.push_back({matches.size(), std::sqrt(squares)});
  }
  return matches;
}

void keep_nearest(std::vector<RowIndex::Match>& matches, std::size_t count) {
  const auto end = matches.begin() + static_cast<std::ptrdiff_t>(std::min(count, matches.size()));
  std::ranges::partial_sort(matches, end, {}, [](const RowIndex::Match& match) {
    return std::pair(match.distance, match.cluster);
  });
  matches.erase(end, matches.end());
}

}  // namespace weft
