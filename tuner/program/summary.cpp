#include "tuner/program/summary.hpp"

#include <fmt/format.h>

#include <map>

#include <weft_designs/language/text.hpp>

namespace weft::tuner {

std::string program_summary(const TuningResult& result) {
  const Setup& setup = result.study.setup;
  const std::vector<Trial> standings = result.study.standings();
  std::string text =
      fmt::format("{}: {} points tried", designs::printable(setup.design), standings.size());
  if (result.resumed > 0) text += fmt::format(", {} of them from the store", result.resumed);
  std::map<Outcome, int> failures;
  for (const Trial& trial : standings) {
    if (!trial.succeeded()) ++failures[trial.outcome];
  }
  for (const auto& [outcome, count] : failures)
    text += fmt::format(", {} {}", count, name_of(outcome));
  text += result.stop == Stop::exhausted ? "; no point is left.\n" : ".\n";
  if (result.finalists.empty()) return text;

  text += fmt::format("\nrank {:>11} {:>6} {:>14} {:>7}  changes from the baseline\n",
                      setup.objective.name, "gain", "99% interval", "samples");
  for (int rank = 0; const auto& [trial, ratio] : result.finalists) {
    const bool is_baseline = trial.settings == result.baseline;
    const bool has_interval = ratio.is_bounded() && !is_baseline;
    text += fmt::format(
        "{:4} {:>11} {:>6} {:>14} {:7}  {}\n", ++rank, cost_text(trial.cost, setup.objective),
        ratio.is_a_gain() ? fmt::format("{:.2f}x", 1 / ratio.median) : "none",
        has_interval ? fmt::format("{:.2f} to {:.2f}", 1 / ratio.at_most, 1 / ratio.at_least) : "",
        trial.samples.size(),
        is_baseline ? "(the baseline)"
                    : designs::printable(changes_of(trial.settings, result.baseline)));
  }
  // Where noise hides the result, the advice that follows gives the verdict.
  return result.hidden_gain() ? text : fmt::format("{}\n{}\n", text, result.text());
}

std::string winner_text(const TuningResult& result, std::string_view separator) {
  const Settings& settings = result.winner().trial.settings;
  std::vector<std::string> words;
  for (const Axis& axis : result.axes) {
    if (settings.contains(axis.name))
      words.push_back(setting_text(axis.name, settings.at(axis.name)));
  }
  return fmt::to_string(fmt::join(words, separator));
}

}  // namespace weft::tuner
