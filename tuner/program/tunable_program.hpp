#pragma once

#include <string>
#include <vector>

#include "tuner/explore/tunable.hpp"
#include "tuner/program/program_executor.hpp"
#include "tuner/search/parameter_space.hpp"

namespace weft::tuner {

/// A program that is run as a command.
class TunableProgram final : public Tunable {
 public:
  /// Each of `starts` is a line of settings, such as `a=1 b=2`. Throws at any mistake in the
  /// arguments, and runs nothing.
  TunableProgram(const ProgramCommands& commands, const designs::ParameterList& parameters,
                 const std::vector<std::string>& starts);

  /// Works out the study, for which it runs the default point once. The study is named `name`, or
  /// after the program. It changes with the commands, with `dependencies`, and with any file that
  /// the commands name but do not write. It does not change with the lists of values.
  void identify(const std::string& name, const std::vector<std::string>& dependencies);

  /// Returns the files that the commands may name at the default point.
  Files named_files() const;

  Study study() const override { return study_; }
  const SearchSpace& space() const override { return space_; }
  ProgramExecutor& executor() override { return executor_; }
  std::vector<Point> starts() const override { return starts_; }
  std::vector<Prior> priors(const Study& study, std::span<const Study> others) const override;

 private:
  const ProgramCommands commands_;
  const ParameterSpace space_;
  std::vector<Point> starts_;
  ProgramExecutor executor_;
  Study study_;
};

}  // namespace weft::tuner
