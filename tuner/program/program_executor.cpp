#include "tuner/program/program_executor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <weft/core/error.hpp>
#include <weft/core/text.hpp>
#include <weft_designs/language/text.hpp>

#include "tuner/store/statistics.hpp"

namespace weft::tuner {
namespace {

class ProgramSampler final : public Sampler {
 public:
  ProgramSampler(ProgramExecutor& executor, Settings point, bool checked, double min_seconds)
      : executor_(executor),
        checked_(checked),
        min_seconds_(min_seconds),
        trial_{.settings = std::move(point)} {}

  double sample(double min_seconds) override {
    double runs = 0;
    double seconds = 0;
    double costs = 0;
    for (; trial_.succeeded() && seconds < std::max(min_seconds, min_seconds_); ++runs) {
      const ProgramExecutor::Run run = executor_.run_once(trial_.settings, checked_);
      trial_.outcome = run.outcome;
      trial_.fault = run.fault;
      if (run.bytes_are_exact) trial_.bytes = std::max(trial_.bytes.value_or(0), run.bytes);
      seconds += run.seconds;
      costs += run.cost;
    }
    if (!trial_.succeeded()) return kFailed;
    times_.push_back(seconds / runs);
    return trial_.samples.emplace_back(costs / runs);
  }

  Trial finish() override {
    if (!trial_.succeeded())
      return {.settings = trial_.settings, .outcome = trial_.outcome, .fault = trial_.fault};
    trial_.cost = median_of(trial_.samples);
    trial_.seconds = median_of(times_);
    return trial_;
  }

 private:
  ProgramExecutor& executor_;
  const bool checked_;
  const double min_seconds_;  ///< of a sample, for the energy meter
  Trial trial_;
  std::vector<double> times_;
};

std::optional<Command> command_of(std::string_view flag, const std::optional<std::string>& text,
                                  std::span<const Axis> axes) {
  return text ? std::optional(Command(flag, *text, axes)) : std::nullopt;
}

/// A program may use any GPU or none, so one is counted only if the environment chooses it.
EnergyMeter meter_for_a_program() {
  EnergyMeter meter;
  if (std::getenv("CUDA_VISIBLE_DEVICES") != nullptr) meter.add_gpu();
  if (meter.empty()) throw Error("{}", kNoEnergyCounters);
  return meter;
}

}  // namespace

ProgramExecutor::ProgramExecutor(const ProgramCommands& commands, std::span<const Axis> axes)
    : objective_(commands.objective),
      run_("--run", commands.run, axes),
      build_(command_of("--build", commands.build, axes)),
      check_(command_of("--check", commands.check, axes)),
      measure_(commands.measure),
      run_limit_{commands.run_seconds},
      check_limit_{commands.run_seconds} {
  std::vector<const Command*> users{&run_};
  if (check_) users.push_back(&*check_);
  const bool has_folders = build_ && build_->names(kBuildDir);
  if (std::ranges::count(axes, kBuildDir, &Axis::name) > 0)
    throw Error("a parameter cannot be named {}", kBuildDir);
  if (!has_folders && std::ranges::any_of(users, [](auto* user) { return user->names(kBuildDir); }))
    throw Error("{{{}}} would be empty, since no --build writes into it", kBuildDir);
  if (build_) builds_.emplace(*build_, users, scratch_.path(), commands.build_seconds);
  if (objective_ == Objective::energy) meter_ = meter_for_a_program();
}

std::vector<const Command*> ProgramExecutor::commands() const {
  std::vector<const Command*> all{&run_};
  if (check_) all.push_back(&*check_);
  if (build_) all.push_back(&*build_);
  return all;
}

std::vector<Trial> ProgramExecutor::supervise(std::span<const Settings> points,
                                              double /*extra_seconds*/, const Work& work) {
  supervised_.assign(points.begin(), points.end());
  return work();
}

/// A point that is not supervised is a baseline, which gets no trial and so needs no check.
std::unique_ptr<Sampler> ProgramExecutor::start(const Settings& point) {
  return std::make_unique<ProgramSampler>(*this, point, std::ranges::count(supervised_, point) > 0,
                                          meter_ ? meter_->min_seconds() : 0);
}

bool ProgramExecutor::can_alternate(const Settings& a, const Settings& b) const {
  return !builds_ || builds_->can_alternate(a, b);
}

void ProgramExecutor::leave_built(Settings point) {
  if (builds_) builds_->prepare(point);
}

ProcessResult ProgramExecutor::TimeLimit::run(const Command& command, const Settings& point,
                                              const Streams& streams) {
  constexpr double kFirstSecondsAllowed = 600;
  ProcessResult result =
      run_process(command.arguments_for(point), streams, seconds.value_or(kFirstSecondsAllowed));
  if (!seconds && result.outcome == Outcome::correct) seconds = 3 + 30 * result.seconds;
  return result;
}

ProgramExecutor::Run ProgramExecutor::run_once(Settings point, bool checked) {
  if (builds_) {
    if (const ProcessResult& built = builds_->prepare(point); built.outcome != Outcome::correct)
      return {built};
  }
  Streams streams{.errors = scratch_.path() / "errors"};
  if (check_ || measure_) streams.output = scratch_.path() / "output";
  Run run;
  const auto launch = [&] { run = {run_limit_.run(run_, point, streams)}; };
  if (meter_) {
    run.joules = meter_->joules_of(launch);
  } else {
    launch();
  }
  if (run.outcome == Outcome::correct) read_cost(streams, run);
  if (run.outcome != Outcome::correct || !check_ || !checked) return run;

  const ProcessResult check =
      check_limit_.run(*check_, point, {streams.output, streams.errors, streams.errors});
  if (check.outcome == Outcome::correct) return run;
  return {{Outcome::wrong, "the check failed: " + check.fault}};
}

void ProgramExecutor::read_cost(const Streams& streams, Run& run) const {
  if (!measure_) {
    run.cost = run.joules.value_or(run.seconds);
    if (objective_ == Objective::cpu_time) run.cost = run.cpu_seconds;
    if (objective_ == Objective::memory) run.cost = run.bytes;
    run.cost = std::max(run.cost, kLeastCost);
    return;
  }
  constexpr std::size_t kSearchedBytes = 1 << 24;
  std::optional<std::string> found = measure_->find_in(tail_of(streams.output, kSearchedBytes));
  if (!found) found = measure_->find_in(tail_of(streams.errors, kSearchedBytes));
  const double value = to_number(found.value_or("")).value_or(0);
  if (value > 0 && std::isnormal(value)) {
    run.cost = objective_.cost_of(value);
  } else {
    run = {{Outcome::wrong, found ? fmt::format("--measure found {}, which is not a number above 0",
                                                designs::quote(*found))
                                  : "--measure matches nothing that it printed"}};
  }
}

}  // namespace weft::tuner
