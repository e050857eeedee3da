#include "tuner/program/tunable_program.hpp"

#include <fmt/format.h>

#include "tuner/explore/priors.hpp"
#include "tuner/store/identity.hpp"

namespace weft::tuner {

TunableProgram::TunableProgram(const ProgramCommands& commands,
                               const designs::ParameterList& parameters,
                               const std::vector<std::string>& starts)
    : commands_(commands),
      space_(parameters),
      starts_{space_.default_point()},
      executor_(commands, space_.axes()) {
  for (const std::string& line : starts) {
    designs::ParameterList narrowed = parameters;
    narrowed.require("--start", line, "==");
    starts_.push_back(ParameterSpace(narrowed).default_point());
  }
}

Files TunableProgram::named_files() const {
  Files files;
  for (const Command* command : executor_.commands())
    files.merge(command->files_for(settings_at(space_.default_point(), space_.axes())));
  return files;
}

void TunableProgram::identify(const std::string& name,
                              const std::vector<std::string>& dependencies) {
  const Files named = named_files();
  ProgramExecutor::Run first;
  const Files written = files_changed_by(
      [&] { first = executor_.run_once(settings_at(space_.default_point(), space_.axes()), true); },
      named);
  std::vector<std::string> inputs = dependencies;
  for (const std::filesystem::path& file : named) {
    if (!written.contains(file) && FileStamp::of(file)) inputs.push_back(file);
  }

  // A change of the time limits, or a fault of the environment that has been mended, also starts a
  // new study, so that the points which failed are tried again.
  const std::string commands =
      fmt::format("{:?} {:?} {:?} {:?} {} {} {}", commands_.run, commands_.build.value_or(""),
                  commands_.check.value_or(""), commands_.measure.value_or(""),
                  commands_.run_seconds.value_or(0), commands_.build_seconds.value_or(0),
                  name_of(first.outcome));
  study_ = {.setup = {name.empty() ? executor_.commands().front()->program() : name,
                      std::string(kOfProgram) + digest_of(commands), source_of_files(inputs),
                      this_machine(), commands_.objective},
            .input = commands_.run};
}

std::vector<Prior> TunableProgram::priors(const Study& study, std::span<const Study> others) const {
  std::vector<Prior> priors = priors_from(others, study, space_);
  if (std::optional<Prior> preferred = space_.preferences())
    priors.push_back(std::move(*preferred));
  return priors;
}

}  // namespace weft::tuner
