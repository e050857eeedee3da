#pragma once

#include <span>
#include <vector>

namespace weft::tuner {

double median_of(std::vector<double> values);

/// The ratio of one point's cost to another's, estimated from samples that were taken in pairs.
struct Ratio {
  double median = 1;

  /// An upper bound on the true median with 99% confidence, for any distribution of noise. It is
  /// infinite with fewer than seven pairs.
  double at_most = 1;

  /// Pairs the samples by index, and ignores the excess of the longer list.
  static Ratio of(std::span<const double> samples, std::span<const double> baseline);

  /// A gain under 1% does not count, since it may come from the chance layout of memory.
  bool is_a_gain() const { return at_most < 0.99; }
};

}  // namespace weft::tuner
