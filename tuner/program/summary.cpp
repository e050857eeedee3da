#include "tuner/program/summary.hpp"

#include <fmt/format.h>

#include <map>

#include <weft_designs/language/text.hpp>

#include "tuner/explore/ranking.hpp"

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
  return result.finalists.empty() ? text : text + ranking_of(result);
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
