#pragma once

#include <optional>
#include <string>

#include "tuner/program/builds.hpp"
#include "tuner/program/measure.hpp"
#include "tuner/program/scratch_folder.hpp"
#include "tuner/trials/executor.hpp"
#include "tuner/trials/meters.hpp"

namespace weft::tuner {

/// How to build, run, check and measure a program. The commands have placeholders; see Command.
struct ProgramCommands {
  std::string run;
  std::optional<std::string> build;
  std::optional<std::string> check;    ///< reads the run's output, and fails if that is wrong
  std::optional<std::string> measure;  ///< a pattern for the objective's value in the output
  Objective objective;
  /// The times after which a run or a check, and a build, count as hung.
  std::optional<double> run_seconds;
  std::optional<double> build_seconds;
};

/// Runs the points of a program as commands.
class ProgramExecutor final : public Executor {
 public:
  /// What one run of a point gave. Its cost is set only if it succeeded.
  struct Run : ProcessResult {
    double cost = kFailed;
    std::optional<double> joules;
  };

  /// Throws if a command is malformed, or if the objective cannot be measured here.
  ProgramExecutor(const ProgramCommands& commands, std::span<const Axis> axes);

  /// Each command has its own time limit, so the work needs none.
  std::vector<Trial> supervise(std::span<const Settings> points, double /*extra_seconds*/,
                               const Work& work) override;
  std::unique_ptr<Sampler> start(const Settings& point) override;
  bool can_alternate(const Settings& a, const Settings& b) const override;

  /// Builds the point if necessary, runs it, and checks its output if `checked`.
  Run run_once(Settings point, bool checked);

  /// Leaves the point's build in place, unless builds have folders of their own.
  void leave_built(Settings point);

  /// The run first, and then the check and the build if there are any.
  std::vector<const Command*> commands() const;

  /// Why points are built again and again, or an empty string if they are not.
  std::string build_conflict() const { return builds_ ? builds_->conflict() : ""; }

 private:
  /// The time limit of a command, which is scaled from its first run that succeeds.
  struct TimeLimit {
    std::optional<double> seconds;
    ProcessResult run(const Command& command, const Settings& point, const Streams& streams);
  };

  void read_cost(const Streams& streams, Run& run) const;

  const Objective objective_;
  const Command run_;
  const std::optional<Command> build_;
  const std::optional<Command> check_;
  const std::optional<Measure> measure_;
  const ScratchFolder scratch_;
  std::optional<Builds> builds_;
  std::optional<EnergyMeter> meter_;
  TimeLimit run_limit_;
  TimeLimit check_limit_;
  std::vector<Settings> supervised_;
};

}  // namespace weft::tuner
