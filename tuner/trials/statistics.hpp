#pragma once

#include <span>
#include <vector>

namespace weft::tuner {

double median_of(std::vector<double> values);

/// One point's cost over another's, from samples that were taken in pairs.
struct Ratio {
  double median = 1;

  /// The true median is below this, with 99% confidence, whatever the noise is like. It is infinite
  /// with fewer than seven pairs.
  double at_most = 1;

  /// Of as many pairs as both have.
  static Ratio of(std::span<const double> samples, std::span<const double> baseline);

  /// A gain under 1% is not believed, since it may come from where memory happens to lie.
  bool is_a_gain() const { return at_most < 0.99; }
};

}  // namespace weft::tuner
