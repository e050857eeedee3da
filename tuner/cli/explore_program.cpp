#include "tuner/cli/explore_program.hpp"

#include <fmt/core.h>

#include <weft_designs/language/files.hpp>
#include <weft_designs/language/text.hpp>

#include "tuner/exchange/save.hpp"
#include "tuner/explore/explore.hpp"
#include "tuner/explore/noise.hpp"
#include "tuner/program/summary.hpp"
#include "tuner/program/tunable_program.hpp"

namespace weft::tuner {
namespace {

/// The clauses are added last, so that they may name the parameters of any source.
designs::ParameterList parameters_of(const Request& request, const ProgramOptions& options) {
  std::vector<std::shared_ptr<const designs::Source>> sources;
  if (!request.file.empty()) sources.push_back(designs::read_source(request.file, {}, {}));
  const auto add = [&](const char* flag, const std::vector<std::string>& texts,
                       const std::string& keyword) {
    for (const std::string& text : texts) {
      sources.push_back(std::make_shared<const designs::Source>(
          designs::Source{flag, text.starts_with(keyword) ? text : keyword + text, {}}));
    }
  };
  add("--param", options.parameters, "");
  add("--require", options.required, "require ");
  add("--prefer", options.preferred, "prefer ");

  designs::syntax::Parameters all;
  for (const auto& source : sources) {
    auto [assignments, clauses] = designs::syntax::parse_parameters(source);
    std::ranges::move(assignments, std::back_inserter(all.assignments));
    std::ranges::move(clauses, std::back_inserter(all.clauses));
  }
  if (all.assignments.empty())
    throw Error("--run needs a parameter, such as --param 'tile = 16 | 32', or a file of them");
  designs::ParameterList list;
  list.add(all);
  for (const std::string& line : request.pinned) list.require("--set", line, "==");
  for (const std::string& line : request.forbidden) list.require("--forbid", line, "!=");
  return list;
}

void warn_of_unused_parameters(TunableProgram& program) {
  const std::vector<const Command*> commands = program.executor().commands();
  for (const Axis& axis : program.space().axes()) {
    if (std::ranges::none_of(commands, [&](const Command* each) { return each->names(axis.name); }))
      fmt::print(stderr, "tuner: warning: no command has {{{}}}, so it has no effect\n", axis.name);
  }
}

void expect_writable(const Request& request, const ProgramOptions& options,
                     const TunableProgram& program) {
  if (request.output.empty() || request.output == "-") return;
  request.expect_writable(request.output);
  Files used = program.named_files();
  used.insert(options.dependencies.begin(), options.dependencies.end());
  for (const std::filesystem::path& file : used) {
    if (std::error_code absent; equivalent(file, request.output, absent))
      throw Error("the output would replace {}, which the program uses", request.output);
  }
}

}  // namespace

void explore_program(const Request& request, const ProgramOptions& options,
                     const SearchOptions& search, std::optional<double> seconds, bool quiet) {
  ProgramCommands commands = options.commands;
  commands.run = *options.run;
  commands.objective =
      commands.measure ? Objective{"measure", options.maximise} : request.objective;
  commands.run_seconds = search.trial_seconds;
  const auto program =
      std::make_shared<TunableProgram>(commands, parameters_of(request, options), search.starts);
  expect_writable(request, options, *program);
  warn_of_unused_parameters(*program);

  Store store = Store::open_or_create(request.store_file);
  Progress progress(quiet);
  const auto identified = [&](std::size_t /*input*/) -> const auto& {
    program->identify(request.name, options.dependencies);
    progress.begin(program->study().setup, "", search.budget);
    return program;
  };
  const TuningResult result = explore_each(1, identified, search, seconds, store, progress).front();
  fmt::print("{}", program_summary(result));
  if (result.finalists.empty()) {
    const Trial first = result.study.standings().front();
    throw Error("no point ran correctly; with {}, {}",
                designs::printable(changes_of(first.settings, {})),
                designs::printable(first.fault));
  }

  fmt::print("{}", noise_advice({&result, 1}, {}));
  if (const std::string conflict = program->executor().build_conflict(); !conflict.empty()) {
    fmt::print(stderr,
               "tuner: note: points were built more than once, since {}. A build that writes into "
               "{{{}}} runs once.\n",
               designs::printable(conflict), kBuildDir);
  }
  program->executor().leave_built(result.winner().trial.settings);
  if (!request.output.empty())
    save(request.output, fmt::format("# {}\n{}\n", result.text(), winner_text(result, "\n")));
  fmt::print("Best: {}\n", winner_text(result, " "));
}

void add_program_options(CLI::App& command, ProgramOptions& options) {
  const std::string group =
      "Any program, in place of a design; DESIGN is then a file of parameters";
  CLI::Option* const run =
      command
          .add_option("--run", options.run, "The command to tune; {NAME} is a parameter's value")
          ->type_name("COMMAND")
          ->group(group);
  for (const char* of_designs : {"INPUTS", "--db", "--workload", "--items", "--threads", "--simd"})
    run->excludes(of_designs);
  const auto add = [&](const char* flag, auto& value, const char* type, const char* help) {
    CLI::Option* const option = command.add_option(flag, value, help);
    return option->type_name(type)->group(group)->needs(run)->allow_extra_args(false);
  };
  ProgramCommands& commands = options.commands;
  add("--param", options.parameters, "'NAME = VALUES'", "A parameter; may be repeated");
  add("--require", options.required, "CLAUSE", "Rule out the points that break it");
  add("--prefer", options.preferred, "CLAUSE", "Start from a point that satisfies it");
  add("--build", commands.build, "COMMAND", "Runs once for each set of the values that it names");
  add("--check", commands.check, "COMMAND", "Reads the run's output, and fails if that is wrong");
  CLI::Option* const measure =
      add("--measure", commands.measure, "REGEX", "Read the cost from the output; else it is timed")
          ->excludes("--objective");
  command.add_flag("--maximise,--maximize", options.maximise, "A greater measure is better")
      ->group(group)
      ->needs(measure);
  add("--depends", options.dependencies, "FILE", "Start afresh if it changes; may be repeated")
      ->check(CLI::ExistingFile.description(""));
  add("--build-time", commands.build_seconds, "SECONDS", "After which a build has hung")
      ->check(CLI::Range(0.001, 1e7).description(""));
}

}  // namespace weft::tuner
