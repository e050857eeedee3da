#include "tuner/cli/objective_choice.hpp"
#include "tuner/cli/request.hpp"
#include "tuner/exchange/replay.hpp"

namespace weft::tuner {
namespace {

struct ReplayOptions {
  std::string space;
  std::vector<std::string> priors;
  std::size_t budget = kDefaultBudget;
  Strategy strategy = Strategy::guided;
  ObjectiveChoice objective;
};

void replay_space(Request& request, const ReplayOptions& options) {
  const Recorded space = Recorded::read(options.space, options.objective);
  std::vector<Recorded> priors;
  priors.reserve(options.priors.size());
  for (const std::string& file : options.priors)
    priors.push_back(Recorded::read(file, options.objective));
  replay(space, priors, options.strategy, options.budget, request.seed,
         [&](const Observation& trial) {
           fmt::print("{}\n", configuration_at(space.axes, trial.point));
         });
}

}  // namespace

void add_replay_command(CLI::App& app, Request& request) {
  const auto [replays, of_replay] =
      add_command(app, "replay", "Search a recorded space, and print each trial as JSON", request,
                  replay_space);
  replays
      .add_option("SPACE", of_replay.space, "A Kernel Tuner cache or T4 results, plain or gzipped")
      ->required()
      ->type_name("FILE");
  replays.add_option("--budget", of_replay.budget, "100 by default")
      ->transform(whole_number(1, 1e9))
      ->type_name("TRIALS");
  replays
      .add_option("--prior", of_replay.priors, "A space that the search may know; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
  add_choice(replays, "--search", of_replay.strategy, kStrategies, "How to choose the next point");
  add_objective_choice(replays, of_replay.objective);
  request.takes_seed(replays);
}

}  // namespace weft::tuner
