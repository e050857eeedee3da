#include "tuner/store/tabulate.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "tuner/store/verdict.hpp"

namespace weft::tuner {
namespace {

/// The results of one study under one thread count and one SIMD target.
struct RunResult {
  Table::Row row;
  std::map<std::string, Trial> trials;  ///< by design
  std::string winner;
};

std::string run_of(const Settings& settings) {
  return changes_of(settings, settings_in(line_of(settings)));
}

/// Returns the latest verdict whose baseline has these settings, or else the latest that has them
/// among its finalists, or null.
const Verdict* verdict_on(const Settings& settings, std::span<const Verdict> verdicts) {
  auto found = std::ranges::find(verdicts, settings, &Verdict::baseline);
  if (found == verdicts.end())
    found =
        std::ranges::find_if(verdicts, [&](const Verdict& each) { return each.find(settings); });
  return found == verdicts.end() ? nullptr : &*found;
}

/// Replaces the trials' costs with those that the verdict supports. A point that was not among its
/// finalists has only a few samples, so it may count as slower than `usual`, but never as faster.
void apply(const Verdict& verdict, const Settings& usual, RunResult& result) {
  const double scale = verdict.find(verdict.baseline)->trial.cost;
  const double usual_cost = scale * verdict.trusted_ratio(*verdict.find(usual));
  for (auto& [design, trial] : result.trials) {
    const Verdict::Finalist* const finalist = verdict.find(trial.settings);
    trial.cost = finalist != nullptr ? scale * verdict.trusted_ratio(*finalist)
                                     : std::max(trial.cost, usual_cost);
  }
  const Settings& winner = verdict.winner().trial.settings;
  result.winner = line_of(run_of(winner) == run_of(usual) ? winner : usual);
}

std::vector<RunResult> results_by_run(const Study& study, const std::string& usual) {
  std::map<std::string, RunResult> by_run;
  for (const Trial& trial : study.standings())
    by_run[run_of(trial.settings)].trials[line_of(trial.settings)] = trial;

  const std::vector<Verdict> verdicts = verdicts_of(study);
  std::vector<RunResult> results;
  for (auto& [run, result] : by_run) {
    if (result.trials.size() < 2 || !result.trials.contains(usual)) continue;
    const Settings settings = result.trials.at(usual).settings;
    const Verdict* const verdict = verdict_on(settings, verdicts);
    if (verdict == nullptr) continue;
    apply(*verdict, settings, result);
    result.row = {study.input, study.traits};
    add_run(result.row.traits, settings);
    results.push_back(std::move(result));
  }
  return results;
}

}  // namespace

std::optional<Table> tabulate(std::span<const Study> studies, const std::string& usual) {
  Table table{{usual}};
  std::vector<RunResult> results;
  for (const Study& study : studies) {
    for (RunResult& result : results_by_run(study, usual)) {
      for (const std::string& design : {result.winner, line_of(study.trials.front().settings)}) {
        if (std::ranges::count(table.designs, design) == 0) table.designs.push_back(design);
      }
      results.push_back(std::move(result));
    }
  }
  if (results.empty()) return std::nullopt;
  for (auto& [row, trials, winner] : results) {
    for (const std::string& design : table.designs) {
      const auto trial = trials.find(design);
      row.times.push_back(trial == trials.end() ? std::nan("") : trial->second.cost);
      row.modelled.push_back(trial == trials.end() ? std::nan("")
                                                   : trial->second.modelled.value_or(std::nan("")));
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

}  // namespace weft::tuner
