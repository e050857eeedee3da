#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <weft/select/machine.hpp>
#include <weft_designs/sources.hpp>

#include "tuner/explore/subject.hpp"

namespace weft::tuner {

/// What the program that contains the tuner supplies to it: kernels, their designs and their
/// inputs.
struct Host {
  Registry registry;
  std::string code;  ///< a digest of the kernels that are not part of the library
  std::vector<designs::BuiltIn> built_in;

  /// These two are called only in a child process, since CUDA does not survive a fork.
  std::function<int()> count_gpus;
  std::function<Machine::Gpu()> calibrate_gpu;

  /// Returns the inputs for one of the program's own designs, or nullopt for any other design.
  std::function<std::optional<std::vector<Input>>(const Subject&, const InputRequest&)> inputs;
};

/// Parses the command line and runs its subcommand. Throws on any error.
void run_command(Host host, int argc, const char* const* argv);

}  // namespace weft::tuner
