#pragma once

#include <string>
#include <string_view>

namespace weft::tuner {

/// What a study optimises. The tuner always minimises a positive cost, which is the objective's
/// value, or the reciprocal of a value that is maximised.
struct Objective {
  /// The objectives that the tuner measures itself: seconds, seconds, bytes and joules. Any other
  /// is a number that a program printed, or that another tuner recorded.
  static const Objective time, cpu_time, memory, energy;

  std::string name = "time";
  bool maximised = false;

  /// The inverse of `name_of`.
  static Objective named(std::string_view text);

  double cost_of(double value) const { return maximised ? 1 / value : value; }
  double value_of(double cost) const { return cost_of(cost); }

  bool operator==(const Objective&) const = default;
};

inline const Objective Objective::time{"time"};
inline const Objective Objective::cpu_time{"cpu_time"};
inline const Objective Objective::memory{"memory"};
inline const Objective Objective::energy{"energy"};

/// Returns the name with the direction, such as `time` or `GFLOP/s (maximised)`.
std::string name_of(const Objective& objective);

/// Returns the objective's value at this cost, with its unit if that is known, such as `1.25 ms`.
std::string cost_text(double cost, const Objective& objective, int digits = 4);

}  // namespace weft::tuner
