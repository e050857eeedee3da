#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tuner/search/search.hpp"

namespace weft::tuner {

/// How the developer wants an input searched.
struct Brief {
  Strategy strategy = Strategy::guided;
  std::uint64_t seed = 1;
  std::vector<std::string> starts;   ///< each is a line of settings, to try first
  std::vector<int> threads;          ///< at least one, and the default first
  std::vector<std::string> targets;  ///< likewise, of SIMD

  std::optional<std::size_t> budget;   ///< of points, with those that the store already has
  std::optional<std::size_t> plateau;  ///< trials in a row that gain nothing
  std::optional<double> trial_seconds;
};

}  // namespace weft::tuner
