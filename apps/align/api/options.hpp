// Checks of the options that the library's classes share.
#pragma once

#include <optional>
#include <string_view>

#include <weft/core/parameter.hpp>

#include "process/threads.hpp"

namespace gpualign {

/// Returns the option. Throws, naming it, if it has a value outside these bounds.
inline std::optional<int> checked(std::string_view name, std::optional<int> value, int min,
                                  int max) {
  if (value)
    weft::Parameter{name, static_cast<double>(min), static_cast<double>(max)}.check(*value);
  return value;
}

/// The number of threads for an option `threads`, in which 0 asks for the default.
inline int thread_count(int threads) {
  checked("threads", threads, 0, 1024);
  return threads == 0 ? weft::process::default_threads() : threads;
}

}  // namespace gpualign
