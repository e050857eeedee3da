#pragma once

#include <optional>
#include <string>
#include <vector>

#include "align/job/job.hpp"

namespace gpualign {

struct Arguments {
  bool indexes = false;  ///< it saves the index of the job's reference, and aligns nothing
  Job job;
  std::string output = "-";
  std::optional<std::string> stats;
  int threads = 1;
  int verbosity = 3;  ///< as in bwa: from 2 it warns, and from 3 it reports

  /// The files that are read, but for the store.
  std::vector<std::string> inputs;
};

/// Nothing, if it has answered `--help` or `--version`. Throws at a mistake.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv);

}  // namespace gpualign
