// Finds the rows of a table whose features are nearest to those of an input.
//
// Features are put on a logarithmic scale and standardised. The distance is Mahalanobis's, so that
// correlated features are not counted twice, and a change in their ratio does count.
//
// Tables often hold many rows with almost the same features, such as the matrices of one
// simulation. These would crowd out all other neighbours, so they form one *cluster*, which counts
// as one neighbour.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <weft/select/table.hpp>

namespace weft {

class RowIndex {
 public:
  /// Features that differ by less than this many standard deviations count as the same.
  static constexpr double kSame = 0.005;

  struct Match {
    std::size_t cluster;
    double distance;  ///< in standard deviations
  };

  explicit RowIndex(const Table& table);

  std::size_t clusters() const { return clusters_.size(); }
  std::span<const std::size_t> rows_in(std::size_t cluster) const {
    return clusters_[cluster].rows;
  }

  /// Returns a match for every cluster, in the clusters' order. Features that `traits` lacks are
  /// left out of the distances.
  std::vector<Match> distances_from(const Traits& traits) const;

 private:
  using Vector = std::vector<double>;

  /// How one feature is standardised. Features span orders of magnitude, but may be 0 or negative,
  /// so they are scaled by asinh: it is logarithmic above `unit`, the smallest nonzero magnitude in
  /// the table, and linear below.
  struct Scale {
    std::string feature;
    double unit = 1;
    double mean = 0;
    double deviation = 1;
  };

  /// Its features are those of its first row.
  struct Cluster {
    std::vector<std::size_t> rows;
    Vector standardised;
    Vector whitened;  ///< so that Euclidean distances are Mahalanobis distances
  };

  static std::vector<Scale> scales_of(const Table& table);
  Vector standardised(const Traits& traits) const;  ///< NaN for a missing feature
  void whiten_clusters();

  std::vector<Scale> scales_;
  std::vector<Cluster> clusters_;
  Vector root_;  ///< the Cholesky factor of the features' correlations
};

/// Keeps the `count` nearest matches, with the nearest first.
void keep_nearest(std::vector<RowIndex::Match>& matches, std::size_t count);

}  // namespace weft
