#pragma once

#include <optional>
#include <string>
#include <vector>

#include "align/job.hpp"

namespace gpualign {

struct Arguments {
  Job job;
  std::string output = "-";
  std::optional<std::string> stats;
  int threads = 1;
  bool quiet = false;

  /// The files that no output may replace.
  std::vector<std::string> inputs;
};

/// Nothing, if it has answered `--help` or `--version`. Throws at a mistake.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv);

}  // namespace gpualign
