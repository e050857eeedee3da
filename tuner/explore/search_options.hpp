#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tuner/search/search.hpp"

namespace weft::tuner {

/// The user's options for the search of one input.
struct SearchOptions {
  Strategy strategy = Strategy::guided;
  std::uint64_t seed = 1;
  std::vector<std::string> starts;   ///< points to try first, each as a line of settings
  std::vector<int> threads;          ///< the thread counts to try: at least one, the default first
  std::vector<std::string> targets;  ///< the SIMD targets to try: at least one, the default first

  /// The maximum number of points to try, counting those already in the store.
  std::optional<std::size_t> budget;
  /// The search stops after this many consecutive trials with no gain.
  std::optional<std::size_t> plateau;
  /// The time after which a trial counts as hung.
  std::optional<double> trial_seconds;
  /// The minimum length of a sample. By default it is chosen from the noise.
  std::optional<double> sample_seconds;
  /// The longest that the finals go on while noise leaves their result open.
  std::optional<double> finals_seconds;
};

}  // namespace weft::tuner
