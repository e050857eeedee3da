// Picks a design for a new input by k-nearest-neighbour regression, from a table of the times that
// designs took on other inputs.
//
// A design's slowdown on an input is the log of its time over the best time on that input. Its
// forecast is the log of the expected ratio of those times, over the k nearest inputs:
//
//   forecast = log(weighted mean of exp(slowdown of a neighbour))
//
// Times have heavy tails: a design that usually wins by 20% may now and then be 50 times as slow. A
// mean of the logs would hide such a loss, while this mean counts all of it.
//
// If the machine model (model.hpp) has predictions too, they are used twice. Inputs on which it
// predicts different slowdowns count as further apart. And each neighbour's slowdowns are corrected
// for the difference that remains, by trust * (modelled here - modelled there).
//
// k and the trust are chosen by cross-validation on the table. A row is left out together with its
// family (see Table::Row) and with all rows of similar features, since these would predict it
// better than any row predicts a new input.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <weft/select/row_index.hpp>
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

  /// Whether the table has a similar input: some neighbour's features are, on average, within a
  /// factor of three of `traits`.
  bool covers(const Traits& traits, const Forecast& forecast) const;

 private:
  using Vector = std::vector<double>;
  using Matches = std::vector<RowIndex::Match>;

  struct Fit {
    std::size_t neighbours = 1;
    double trust = 0;
  };

  /// A row to be predicted in cross-validation, and the nearest clusters that it may use.
  struct TestCase {
    std::size_t row;
    Matches nearest;
  };

  void add_model_distances(Matches& matches, const Vector& modelled) const;
  Forecast blend(std::span<const RowIndex::Match> nearest, const Vector& modelled,
                 double trust) const;
  std::vector<TestCase> test_cases(std::size_t neighbours) const;
  Vector losses_on(std::span<const TestCase> cases, Fit fit) const;
  Fit best_fit() const;

  Table table_;
  RowIndex index_;
  std::vector<Vector> slowdowns_;  ///< by row, and then by design
  std::vector<Vector> modelled_;   ///< the model's slowdowns; empty unless every row has them
  Fit fit_;
};

}  // namespace weft
