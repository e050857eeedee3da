#pragma once

#include <chrono>

namespace weft::tuner {

/// In seconds, from any fixed moment.
inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace weft::tuner
