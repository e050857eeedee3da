#include "tuner/explore/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include <weft_designs/language/text.hpp>

#include "tuner/explore/effects.hpp"
#include "tuner/explore/ranking.hpp"

namespace weft::tuner {
namespace {

constexpr double kMatters = 1.05;

using Lines = std::vector<std::string>;

std::string heading_of(const TuningResult& result, std::span<const Trial> standings) {
  constexpr std::array kReasons{"the budget is spent", "the time is up", "a plateau is reached",
                                "no point is left"};
  std::string text = fmt::format("{} on {}: {} points tried", result.study.setup.design,
                                 designs::printable(result.study.input), standings.size());
  if (result.resumed > 0) text += fmt::format(", {} of them from the store", result.resumed);
  for (const Outcome outcome : {Outcome::wrong, Outcome::crashed, Outcome::hung}) {
    const auto count = std::ranges::count(standings, outcome, &Trial::outcome);
    if (count > 0) text += fmt::format(", {} {}", count, name_of(outcome));
  }
  return fmt::format("{}; {}.\n", text, kReasons[static_cast<int>(result.stop)]);
}

std::string gain_of(const Ratio& ratio) {
  return ratio.is_a_gain() ? fmt::format("{:.2f}x", 1 / ratio.median) : "none";
}

std::string changes_in(const Trial& trial, const TuningResult& result) {
  if (trial.settings == result.baseline) return "(the baseline)";
  return changes_of(trial.settings, result.baseline);
}

std::string best_of(const TuningResult& result) {
  const Settings& best = result.winner().trial.settings;
  return fmt::format("Best: {}\nRun with {} threads and {}.\n", line_of(best), best.at(kRunThreads),
                     best.at(kRunSimd));
}

Lines what_mattered(std::span<const Effect> effects) {
  Lines lines;
  for (const Effect& effect : effects) {
    if (effect.spread() < kMatters) break;
    lines.push_back(fmt::format("{:<28} {:.2f}x from {} (best) to {}", effect.parameter,
                                effect.spread(), effect.levels.front().value,
                                effect.levels.back().value));
  }
  if (lines.empty()) lines.emplace_back("No parameter changed the cost by 5%.");
  return lines;
}

void suggest_values(const TuningResult& result, std::span<const Effect> effects, Lines& lines) {
  const Settings& best = result.winner().trial.settings;
  Lines idle;
  for (const Effect& effect : effects) {
    const std::string& name = effect.parameter;
    if (!best.contains(name) || name == kRunThreads || name == kRunSimd) continue;
    if (effect.spread() < 1.02) idle.push_back(fmt::format("--set {}={}", name, best.at(name)));
    const Axis& axis = *std::ranges::find(result.axes, name, &Axis::name);
    if (effect.spread() < kMatters || axis.numbers.empty()) continue;
    if (effect.levels.front().value != best.at(name)) continue;
    const double value = std::stod(best.at(name));
    const auto [minimum, maximum] = std::ranges::minmax(axis.numbers);
    if (value != minimum && value != maximum) continue;
    lines.push_back(
        fmt::format("{} is best at {}, the end of its range: list {} values, if it has any.", name,
                    best.at(name), value == maximum ? "greater" : "smaller"));
  }
  if (!idle.empty() && result.stop != Stop::exhausted)
    lines.push_back(fmt::format("Spend no trials on what did nothing: {}", fmt::join(idle, " ")));
}

void suggest_forbidding(std::span<const Trial> standings, Lines& lines) {
  std::map<std::string, bool> always_failed;
  std::map<std::string, int> failures;
  for (const Trial& trial : standings) {
    for (const auto& [name, value] : trial.settings) {
      const std::string setting = fmt::format("{}={}", name, value);
      always_failed.try_emplace(setting, true).first->second &= !trial.succeeded();
      failures[setting] += trial.succeeded() ? 0 : 1;
    }
  }
  for (const auto& [setting, always] : always_failed) {
    if (always && failures[setting] > 1)
      lines.push_back(
          fmt::format("Every trial with {0} failed: mend it, or --forbid {0}", setting));
  }
}

Lines what_next(const TuningResult& result, std::span<const Trial> standings,
                std::span<const Effect> effects) {
  Lines lines;
  suggest_forbidding(standings, lines);
  const Trial& winner = result.winner().trial;
  const std::vector<Trial>& trials = result.study.trials;
  const auto found_at =
      std::ranges::find(trials, winner.settings, &Trial::settings) - trials.begin();
  if (result.stop != Stop::exhausted && 3 * found_at > 2 * std::ssize(standings))
    lines.emplace_back("The winner came late: run again with a greater budget, which resumes.");
  suggest_values(result, effects, lines);

  double seconds = 0;
  for (const ModuleCount& count : winner.counters) seconds += count.seconds;
  for (const auto& [module, items, occupancy, own] : winner.counters) {
    if (occupancy == 0 || occupancy > 0.7 || own < 0.1 * seconds) continue;
    lines.push_back(
        fmt::format("{} takes {:.0f}% of the time with {:.0f}% of its lanes busy: list "
                    "more alternates for its binning or compaction.",
                    module, 100 * own / seconds, 100 * occupancy));
  }
  if (lines.empty())
    lines.emplace_back("Nothing stands out. Try another input, or more alternates.");
  return lines;
}

}  // namespace

std::string explain(const TuningResult& result) {
  const std::vector<Trial> standings = result.study.standings();
  if (result.finalists.empty()) return heading_of(result, standings);
  const std::vector<Effect> effects = effects_in(standings);
  return fmt::format("{}{}\nWhich parameters mattered:\n  {}\n\nWhat to try next:\n  {}\n",
                     heading_of(result, standings), ranking_of(result) + best_of(result),
                     fmt::join(what_mattered(effects), "\n  "),
                     fmt::join(what_next(result, standings, effects), "\n  "));
}

std::string summarise(std::span<const TuningResult> results) {
  std::string text = fmt::format("{:<28} {:>6} {:>11} {:>6}  changes from the baseline\n",
                                 results.front().study.setup.design, "points",
                                 name_of(results.front().study.setup.objective), "gain");
  std::vector<Effect> strongest;
  for (const TuningResult& result : results) {
    const std::vector<Trial> standings = result.study.standings();
    if (result.finalists.empty()) {
      text += heading_of(result, standings);
      continue;
    }
    const auto& [trial, ratio] = result.winner();
    text += fmt::format("  {:<26} {:6} {:>11} {:>6}  {}\n", designs::printable(result.study.input),
                        standings.size(), cost_text(trial.cost, result.study.setup.objective),
                        gain_of(ratio), changes_in(trial, result));
    for (const Effect& effect : effects_in(standings)) {
      const auto known = std::ranges::find(strongest, effect.parameter, &Effect::parameter);
      if (known == strongest.end()) {
        strongest.push_back(effect);
      } else if (effect.spread() > known->spread()) {
        *known = effect;
      }
    }
  }
  std::ranges::stable_sort(strongest, std::greater(), &Effect::spread);
  return fmt::format("{}Which parameters mattered, each where it did most:\n  {}\n", text,
                     fmt::join(what_mattered(strongest), "\n  "));
}

}  // namespace weft::tuner
