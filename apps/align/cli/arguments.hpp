#pragma once

#include <optional>
#include <string>
#include <vector>

#include "align/job/job.hpp"

namespace gpualign {

/// The parsed command line of gpualign.
struct Arguments {
  bool indexes = false;  ///< `gpualign index`: save the reference's index, and align nothing
  bool indexes_proteins = false;
  Job job;
  std::string output = "-";
  std::optional<std::string> stats;
  std::optional<std::string> metrics;
  std::optional<std::string>
      saved_index;  ///< minimap2's -d: where to save the index before mapping
  int threads = 1;
  int verbosity = 3;  ///< as in bwa: 2 adds warnings, and 3 adds progress and a summary

  /// The files that the job reads, except the tuner's trial store.
  std::vector<std::string> inputs;
};

/// Returns nullopt if it has printed the answer to `--help` or `--version`. Throws if the command
/// line is not valid.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv);

}  // namespace gpualign
