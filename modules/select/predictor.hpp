// Picks a design for an input that has never run, from the inputs of a table that are like it.
//
// A design's slowdown on an input is the log of its time over the best time there. The forecast of
// it is the mean over the k nearest inputs. Averaging slowdowns, and not votes, favours a design
// that is never far behind. Where the machine model has an opinion too, the neighbours correct it:
//
//   forecast = mean(slowdown of a neighbour) + trust * (modelled here - mean(modelled there))
//
// k, the trust and the metric are those that best predict each row from the others. Rows of one
// family are often near copies, so where there are several families, each is left out whole.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include <weft/select/table.hpp>

namespace weft {

struct Forecast {
  /// A gain of less than this is no reason to leave the default design.
  static constexpr double kWorthwhile = 0.01;

  struct Neighbour {
    std::size_t row;
    double distance;
    double weight;
  };

  std::vector<double> slowdowns;      ///< of each design
  std::vector<Neighbour> neighbours;  ///< the nearest first

  /// The first design stands, unless another is forecast to be faster by the margin.
  std::size_t best(double margin = 0) const;
};

class Predictor {
 public:
  /// The table needs a row, and a design.
  explicit Predictor(Table table);

  const Table& table() const { return table_; }

  /// A missing feature adds to no distance. `modelled` has the model's time for each design.
  Forecast forecast(const Traits& traits, std::span<const double> modelled = {}) const;

  /// Whether its nearest neighbour has, on average, features within a factor of three of the
  /// input's.
  bool covers(const Traits& traits, const Forecast& forecast) const;

 private:
  using Vector = std::vector<double>;

  /// Features spread over orders of magnitude, but may be 0 or negative. So the scale is a
  /// logarithm that turns straight below the least magnitude in the table.
  struct Scale {
    std::string feature;
    double unit = 1;
    double mean = 0;
    double deviation = 1;
  };

  struct Fit {
    double shrinkage = 1;  ///< of the features' correlations: at 1, they count as independent
    std::size_t neighbours = 1;
    double trust = 0;
  };

  Vector standardised(const Traits& traits) const;  ///< NaN where one is missing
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
  std::vector<Vector> standard_;   ///< each row's features
  std::vector<Vector> slowdowns_;  ///< by row, and then by design
  std::vector<Vector> modelled_;   ///< the same by the model; empty unless every row has them
  Vector root_;                    ///< the Cholesky factor of the features' correlations
  std::vector<Vector> places_;     ///< each row's, where distances are Euclidean
  Fit fit_;
};

}  // namespace weft
