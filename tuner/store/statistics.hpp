#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

namespace weft::tuner {

double median_of(std::vector<double> values);

/// The ratio of one point's cost to another's, estimated from samples that were taken in pairs.
struct Ratio {
  double median = 1;

  /// A 99% confidence interval for the true median, under any distribution of noise. It holds even
  /// if the sampling went on until the result looked clear. It needs at least 11 pairs.
  double at_least = 0;
  double at_most = HUGE_VAL;

  /// The standard error of log(median), which needs five pairs.
  double error = HUGE_VAL;

  /// Pairs the samples by index, and ignores the excess of the longer list.
  /// `rivals` is the number of points that were compared with this baseline. The interval is
  /// widened so that all of theirs hold together, since the best of many is partly luck.
  static Ratio of(std::span<const double> samples, std::span<const double> baseline,
                  std::size_t rivals = 1);

  /// Returns the median, moved up by so many standard errors.
  double moved_by(double errors) const { return median * std::exp(errors * error); }

  bool is_bounded() const { return std::isfinite(at_most); }

  /// A gain under 1% does not count, since it may come from the chance layout of memory.
  bool is_a_gain() const { return at_most < 0.99; }

  /// Whether the interval allows a gain of 5% or more.
  bool may_hide_a_gain() const { return 1.05 * at_least <= 1; }

  /// Returns the median, moved towards 1 by as much as noise could explain it. With too few pairs
  /// to tell, a loss is believed and a gain is not.
  double weighed() const;
};

}  // namespace weft::tuner
