#pragma once

#include <string>
#include <vector>

#include "align/cli/arguments.hpp"

namespace gpualign {

/// The files that a job reads, including the .alt file and imported designs, but not the tuner's
/// trial store.
std::vector<std::string> inputs_of(const Job& job);

/// Throws if an output would replace an input, the trial store or the other output, or if a path
/// names a descriptor that is not open. Call it before any file is opened.
void check_files(const Arguments& arguments);

}  // namespace gpualign
