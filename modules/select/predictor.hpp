// Picks a design for a new input by k-nearest-neighbour regression, from a table of the times that
// designs took on other inputs.
//
// A design's slowdown on an input is the log of its time over the best time on that input. The
// forecast slowdown is a weighted mean over the k nearest inputs. Averaging slowdowns, and not
// votes, favours a design that is never far behind. If the machine model (model.hpp) has
// predictions too, they adjust for the difference between the new input and its neighbours:
//
//   forecast = mean(slowdown of a neighbour) + trust * (modelled here - mean(modelled there))
//
// k, the trust and the distance metric are chosen by cross-validation on the table. Rows of one
// family (see Table::Row) are often near copies, so where there are several families, a whole
// family is left out at a time.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include <weft/select/table.hpp>

namespace weft {

struct Forecast {
  /// The minimum forecast gain, about 1%, for which another design replaces the default.
  static constexpr double kWorthwhile = 0.01;

  struct Neighbour {
    std::size_t row;
    double distance;
    double weight;
  };

  std::vector<double> slowdowns;      ///< of each design
  std::vector<Neighbour> neighbours;  ///< the nearest first

  /// Returns the index of the design that is forecast to be fastest, or 0 (the default design) if
  /// its gain over the default is at most `margin`.
  std::size_t best(double margin = 0) const;
};

class Predictor {
 public:
  /// Throws unless the table has at least one row and one design.
  explicit Predictor(Table table);

  const Table& table() const { return table_; }

  /// Features that `traits` lacks are left out of the distances. `modelled`, if given, has the
  /// machine model's time for each design.
  Forecast forecast(const Traits& traits, std::span<const double> modelled = {}) const;

  /// Whether the table has a similar input: the nearest neighbour's features are, on average,
  /// within a factor of three of `traits`.
  bool covers(const Traits& traits, const Forecast& forecast) const;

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

  struct Fit {
    double shrinkage = 1;  ///< 0 keeps the features' correlations, and 1 treats them as independent
    std::size_t neighbours = 1;
    double trust = 0;
  };

  Vector standardised(const Traits& traits) const;  ///< NaN for a missing feature
  Vector whitened(Vector place) const;
  void use_metric(double shrinkage);
  static std::vector<Forecast::Neighbour> nearest(
      const Vector& place, const std::vector<Vector>& places, std::size_t count,
      const std::function<bool(std::size_t)>& is_left_out);
  Forecast blend(std::span<const Forecast::Neighbour> neighbours, const Vector& modelled,
                 double trust) const;
  Fit best_fit();

  Table table_;
  std::vector<Scale> scales_;
  std::vector<Vector> standard_;   ///< each row's standardised features
  std::vector<Vector> slowdowns_;  ///< by row, and then by design
  std::vector<Vector> modelled_;   ///< the model's slowdowns; empty unless every row has them
  Vector root_;                    ///< the Cholesky factor of the features' correlations
  std::vector<Vector> places_;     ///< each row's whitened features, for Euclidean distances
  Fit fit_;
};

}  // namespace weft
