#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

/// The files that a process has for its standard streams.
struct Streams {
  std::filesystem::path input = "/dev/null";
  std::filesystem::path output = "/dev/null";
  std::filesystem::path errors;  ///< may be the same as `output`
};

/// How a process ended, and what it and the children that it waited for used.
struct ProcessResult {
  Outcome outcome = Outcome::correct;  ///< correct, crashed or hung
  std::string fault;                   ///< with a line of its errors
  double seconds = 0;
  double cpu_seconds = 0;
  /// The peak resident memory of the largest process. A process inherits the tuner's peak, so any
  /// less than that cannot be seen.
  double bytes = 0;
  bool bytes_are_exact = false;
};

/// Runs a program in a process group of its own. The whole group is killed when the program ends,
/// when it has run for `seconds_allowed`, or when a signal ends the tuner.
ProcessResult run_process(const std::vector<std::string>& arguments, const Streams& streams,
                          double seconds_allowed);

/// Returns at most the last `bytes` of a file.
std::string tail_of(const std::filesystem::path& file, std::size_t bytes);

}  // namespace weft::tuner
