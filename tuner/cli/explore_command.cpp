#include <fmt/format.h>

#include <weft/core/clock.hpp>
#include <weft/core/error.hpp>
#include <weft/cpu/target.hpp>
#include <weft_designs/language/outline.hpp>

#include "process/threads.hpp"
#include "tuner/cli/explore_program.hpp"
#include "tuner/exchange/design_file.hpp"
#include "tuner/exchange/save.hpp"
#include "tuner/explore/explain.hpp"
#include "tuner/explore/explore.hpp"
#include "tuner/explore/noise.hpp"

namespace weft::tuner {
namespace {

constexpr double kDefaultSeconds = 115;

struct ExploreOptions {
  SearchOptions search;
  ProgramOptions program;
  std::optional<double> seconds;
  std::vector<std::string> threads;
  bool quiet = false;
};

template <class T>
void add_once(std::vector<T>& values, const T& value) {
  if (std::ranges::count(values, value) == 0) values.push_back(value);
}

SearchOptions search_options_of(const Request& request, const ExploreOptions& options) {
  SearchOptions search = options.search;
  search.seed = request.seed;
  const int cores = process::default_threads();
  for (const std::string& word : options.threads) {
    if (word != "all")
      add_once(search.threads, static_cast<int>(Parameter{"--threads", 1, 1024}.parse(word)));
    for (int count = cores; word == "all" && count > 0; count /= 2) add_once(search.threads, count);
  }
  if (search.threads.empty()) search.threads = {cores};

  search.targets.clear();
  for (const std::string& word : options.search.targets) {
    if (word != "all") use_simd_target(word);  // throws if the target is unavailable
    for (const std::string_view target : simd_targets()) {
      if (word == "all" || word == target) add_once(search.targets, std::string(target));
    }
  }
  if (search.targets.empty()) search.targets.emplace_back(simd_target());
  return search;
}

/// The state that one `tuner explore` command shares among the designs that it tunes.
struct Explorer {
  Request& request;
  const ExploreOptions& options;
  SearchOptions search = search_options_of(request, options);
  Store store = Store::open_or_create(request.store_file);
  Machine machine = request.calibrate();
  Progress progress{options.quiet};

  void tune(const Subject& subject, std::span<const Input> inputs, std::optional<double> seconds,
            const std::filesystem::path& design_file) {
    const std::vector<TuningResult> results =
        explore(subject, inputs, search, seconds, machine, store, progress);
    fmt::print("{}", results.size() == 1 ? explain(results.front()) : summarise(results));
    std::vector<std::string> remedies{
        "--items N             with more items makes each run longer"};
    if (search.threads.front() > 1)
      remedies.emplace_back("--threads 1           needs only one free core");
    fmt::print("{}", noise_advice(results, std::move(remedies)));
    publish_table(subject, store, request.store_file);

    const Settings winner = overall_winner(results);
    save(design_file,
         fmt::format("# Tuned for {} with {} threads and {}.\n{}", name_of(request.objective),
                     winner.at(kRunThreads), winner.at(kRunSimd),
                     design_file_of(subject.space, winner, design_file)));
    fmt::print("\nThe design is in {}\n", design_file.native());
    std::fflush(stdout);
  }
};

/// Pins the queue capacity of a design with one module. Such a kernel is normally called as a
/// function, with no queue, so trials of other capacities would be wasted.
designs::Space as_called(const designs::Space& space) {
  if (space.outline().modules.size() > 1) return space;
  std::vector<std::string> links;
  for (const auto& [name, value] : settings_at(space.default_point(), space.axes())) {
    if (name.ends_with(Link::kCapacity.name)) links.push_back(fmt::format("{}={}", name, value));
  }
  return space.pinned(links);
}

void explore_shipped(Request& request, const ExploreOptions& options) {
  const double end = now() + options.seconds.value_or(kDefaultSeconds);
  if (request.narrows() || request.input.database || !options.search.starts.empty() ||
      !request.output.empty())
    throw Error("--set, --forbid, --start, --name, --db and -o need a DESIGN");
  if (!request.input.workload) request.input.workload = "all";

  std::vector<std::pair<Subject, std::vector<Input>>> plan;
  // A trial of a pipeline takes several times as long as one of a kernel.
  const auto weight = [](const Subject& subject, std::span<const Input> inputs) {
    return static_cast<double>(inputs.size()) *
           (subject.space.outline().modules.size() > 1 ? 4 : 1);
  };
  double weight_left = 0;
  for (const designs::BuiltIn& file : request.host().built_in) {
    for (const auto& space : request.spaces_in(fmt::format("{}{}", designs::kBuiltIn, file.name))) {
      if (space.outline().unwritten_read) continue;  // it runs only inside another design
      Subject subject = request.subject_of(space);
      if (!request.has_inputs_for(subject)) continue;
      subject.space = as_called(subject.space);
      plan.emplace_back(subject, request.inputs_for(subject));
      weight_left += weight(subject, plan.back().second);
    }
  }
  Explorer explorer{request, options};
  const std::filesystem::path folder = request.store_file + ".designs";
  create_directories(folder);
  for (const auto& [subject, inputs] : plan) {
    const double share = weight(subject, inputs);
    explorer.tune(subject, inputs, (end - now()) * share / weight_left,
                  folder / (subject.space.name() + ".design"));
    weight_left -= share;
    fmt::print("\n");
  }
}

/// Returns the budget, which has a default if nothing else would end the search.
std::optional<std::size_t> budget_of(const ExploreOptions& options) {
  const bool ends = options.search.budget || options.seconds || options.search.plateau ||
                    options.search.strategy == Strategy::exhaustive;
  return ends ? options.search.budget : kDefaultBudget;
}

void explore_design(Request& request, const ExploreOptions& options) {
  const Subject subject = request.subject();
  const std::vector<Input> inputs = request.inputs_for(subject);
  const std::filesystem::path output =
      request.output.empty() ? subject.space.name() + ".tuned.design" : request.output;
  request.expect_writable(output);
  // Called only to throw now, and not after the trials, if the design cannot be imported.
  design_file_of(subject.space, {}, output);

  Explorer explorer{request, options};
  explorer.search.budget = budget_of(options);
  explorer.tune(subject, inputs, options.seconds, output);
}

void explore_request(Request& request, const ExploreOptions& options) {
  if (!options.program.run)
    return request.file.empty() ? explore_shipped(request, options)
                                : explore_design(request, options);
  SearchOptions search = options.search;
  search.seed = request.seed;
  search.budget = budget_of(options);
  explore_program(request, options.program, search, options.seconds, options.quiet);
}

}  // namespace

void add_explore_command(CLI::App& app, Request& request) {
  const CLI::Validator count = whole_number(1, 1e9);
  const CLI::Validator seconds = CLI::Range(0.001, 1e7).description("");
  const auto [command, options] = add_command(
      app, "explore", "Search a design or a program; with neither, all built-in designs", request,
      explore_request);
  SearchOptions& search = options.search;
  request.takes_space(command);
  request.takes_inputs(command);
  request.takes_store(command);
  command
      .add_option("-o,--output", request.output,
                  "Where to write the winner; NAME.tuned.design for a design by default")
      ->type_name("FILE");
  command
      .add_option("--budget", search.budget,
                  "Points for each input, with those in the store; 100 by default")
      ->transform(count)
      ->type_name("TRIALS");
  command.add_option("--time", options.seconds, "For the whole run")
      ->check(seconds)
      ->type_name("SECONDS");
  command.add_option("--plateau", search.plateau, "Stop after so many trials with no gain")
      ->transform(count)
      ->type_name("TRIALS");
  command
      .add_option("--start", search.starts,
                  "A point to try first, and in the finals; may be repeated")
      ->type_name("SETTINGS")
      ->allow_extra_args(false);
  add_choice(command, "--search", search.strategy, kStrategies, "How to choose the next point");
  request.takes_objective(command, "What to make least");
  command
      .add_option("-t,--threads", options.threads,
                  "Counts to try, or all; one for each core by default")
      ->delimiter(',')
      ->type_name("LIST")
      ->allow_extra_args(false);
  command.add_option("--simd", search.targets, "Targets to try, or all; the best by default")
      ->delimiter(',')
      ->type_name("LIST")
      ->allow_extra_args(false);
  command.add_option("--trial-time", search.trial_seconds, "After which a trial has hung")
      ->check(seconds)
      ->type_name("SECONDS");
  command
      .add_option("--sample-time", search.sample_seconds,
                  "Of a sample; chosen from the noise by default")
      ->check(seconds)
      ->type_name("SECONDS");
  command
      .add_option("--finals-time", search.finals_seconds, "At most, while noise hides the result")
      ->check(seconds)
      ->type_name("SECONDS");
  request.takes_seed(command);
  command.add_flag("-q,--quiet", options.quiet, "Show no progress");
  add_program_options(command, options.program);
}

}  // namespace weft::tuner
