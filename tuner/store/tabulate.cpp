#include "tuner/store/tabulate.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace weft::tuner {
namespace {

/// The results of one study under one thread count and one SIMD target.
struct RunResult {
  Table::Row row;
  std::map<std::string, Trial> trials;  ///< by design
  std::string winner;
};

std::vector<RunResult> results_by_run(const Study& study) {
  std::map<std::string, std::vector<Trial>> by_run;
  for (Trial& trial : study.standings())
    by_run[changes_of(trial.settings, settings_in(line_of(trial.settings)))].push_back(
        std::move(trial));
  std::vector<RunResult> results;
  for (const auto& [run, standings] : by_run) {
    const Trial& best = best_of(standings);
    if (standings.size() < 2 || !best.succeeded()) continue;
    RunResult& result =
        results.emplace_back(RunResult{{study.input, study.traits}, {}, line_of(best.settings)});
    add_run(result.row.traits, best.settings);
    for (const Trial& trial : standings) result.trials[line_of(trial.settings)] = trial;
  }
  return results;
}

}  // namespace

std::optional<Table> tabulate(std::span<const Study> studies, const std::string& usual) {
  Table table{{usual}};
  std::vector<RunResult> results;
  for (const Study& study : studies) {
    for (RunResult& result : results_by_run(study)) {
      if (!result.trials.contains(usual)) continue;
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
