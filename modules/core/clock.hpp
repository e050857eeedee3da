#pragma once

#include <algorithm>
#include <chrono>
#include <limits>

namespace weft {

/// In seconds, from any fixed moment.
inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Of a few runs. The work returns a value that depends on it, so that it cannot be optimised away.
template <class Work>
double least_seconds(const Work& work) {
  double least = std::numeric_limits<double>::max();
  for (int repeat = 0; repeat < 8; ++repeat) {
    const double start = now();
    [[maybe_unused]] const volatile auto result = work();
    least = std::min(least, now() - start);
  }
  return least;
}

}  // namespace weft
