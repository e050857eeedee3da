#pragma once

#include <algorithm>
#include <chrono>
#include <limits>

namespace weft {

/// Returns the time in seconds since an arbitrary, fixed moment.
inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Returns the minimum time of several runs of `work`. `work` must return a value that depends on
/// what it computed, so that the compiler cannot optimise the computation away.
template <class Work>
double fastest_seconds(const Work& work) {
  double shortest = std::numeric_limits<double>::max();
  for (int repeat = 0; repeat < 8; ++repeat) {
    const double start = now();
    [[maybe_unused]] const volatile auto result = work();
    shortest = std::min(shortest, now() - start);
  }
  return shortest;
}

}  // namespace weft
