// `tuner explore --run`, which tunes a command.
#pragma once

#include "tuner/cli/request.hpp"
#include "tuner/explore/search_options.hpp"
#include "tuner/program/program_executor.hpp"

namespace weft::tuner {

struct ProgramOptions {
  std::optional<std::string> run;
  ProgramCommands commands;
  bool maximise = false;
  std::vector<std::string> parameters;
  std::vector<std::string> required;
  std::vector<std::string> preferred;
  std::vector<std::string> dependencies;
};

/// Adds --run and the options that go with it. Call it after the command's other options.
void add_program_options(CLI::App& command, ProgramOptions& options);

void explore_program(const Request& request, const ProgramOptions& options,
                     const SearchOptions& search, std::optional<double> seconds, bool quiet);

}  // namespace weft::tuner
