#include "tuner/exchange/t4.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tuner/exchange/recorded.hpp"
#include "tuner/store/json.hpp"

namespace weft::tuner {
namespace {

nlohmann::json result_of(const Trial& trial, const Objective& objective) {
  using nlohmann::json;
  constexpr double kMilliseconds = 1e3;
  json result{{"timestamp", trial.time},
              {"configuration", json::object()},
              {"times", {{"runtimes", json::array()}}},
              {"invalidity", kInvalidities[static_cast<int>(trial.outcome)]},
              {"correctness", trial.succeeded() ? 1 : 0},
              {"measurements", json::array()},
              {"objectives", json::array({objective.name})}};
  for (const auto& [name, value] : trial.settings)
    result["configuration"][name] = json::parse(typed(value));
  if (objective == Objective::time) {
    for (const double sample : trial.samples)
      result["times"]["runtimes"].push_back(sample * kMilliseconds);
  }
  const auto add = [&](const Objective& of, std::optional<double> value, double scale,
                       const char* unit) {
    if (!value) return;
    result["measurements"].push_back(
        {{"name", of.name}, {"value", *value * scale}, {"unit", unit}});
  };
  add(Objective::time, trial.seconds, kMilliseconds, "ms");
  add(Objective::memory, trial.bytes, 1, "B");
  add(Objective::energy, trial.joules, 1, "J");
  const bool is_listed = std::ranges::any_of(
      result["measurements"], [&](const json& each) { return each["name"] == objective.name; });
  if (!is_listed && trial.succeeded())
    add(objective, objective.value_of(trial.cost), 1, objective == Objective::cpu_time ? "s" : "");
  return result;
}

}  // namespace

std::string t4_of(const Study& study) {
  std::vector<Trial> trials = study.standings();
  std::ranges::sort(trials, {}, &Trial::id);
  std::vector<std::string> results(trials.size());
  std::ranges::transform(trials, results.begin(), [&](const Trial& trial) {
    return dumped(result_of(trial, study.setup.objective));
  });
  const nlohmann::json metadata{{"timeunit", "milliseconds"},
                                {"kernel_name", study.setup.design},
                                {"device_name", study.setup.machine},
                                {"problem_size", study.input},
                                {"objective_higher_is_better", study.setup.objective.maximised}};
  return fmt::format("{{\"schema_version\": \"1.0.0\", \"metadata\": {}, \"results\": [\n{}\n]}}\n",
                     dumped(metadata), fmt::join(results, ",\n"));
}

}  // namespace weft::tuner
