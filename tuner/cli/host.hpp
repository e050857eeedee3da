#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <weft/select/machine.hpp>
#include <weft_designs/sources.hpp>

#include "tuner/explore/subject.hpp"

namespace weft::tuner {

/// What a program adds to the tuner: its own kernels, their designs and their inputs.
struct Host {
  Registry registry;
  std::string code;  ///< a digest of the kernels that are not the library's
  std::vector<designs::BuiltIn> built_in;

  /// These two are called only in a child process.
  std::function<int()> count_gpus;
  std::function<Machine::Gpu()> calibrate_gpu;

  /// Nothing, for a design whose input is not the program's to make.
  std::function<std::optional<std::vector<Input>>(const Subject&, const InputRequest&)> inputs;
};

/// Throws at a mistake.
void run_command(Host host, int argc, const char* const* argv);

}  // namespace weft::tuner
