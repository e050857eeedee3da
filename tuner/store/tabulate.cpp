#include "tuner/store/tabulate.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace weft::tuner {
namespace {

/// What one study found under one number of threads and one target.
struct Heat {
  Table::Row row;
  std::map<std::string, Trial> trials;  ///< by design
  std::string winner;
};

std::vector<Heat> heats_of(const Study& study) {
  std::map<std::string, std::vector<Trial>> by_run;
  for (Trial& trial : study.standings())
    by_run[changes_of(trial.settings, settings_in(line_of(trial.settings)))].push_back(
        std::move(trial));
  std::vector<Heat> heats;
  for (const auto& [run, standings] : by_run) {
    const Trial& best = best_of(standings);
    if (standings.size() < 2 || !best.succeeded()) continue;
    Heat& heat = heats.emplace_back(Heat{{study.input, study.traits}, {}, line_of(best.settings)});
    add_run(heat.row.traits, best.settings);
    for (const Trial& trial : standings) heat.trials[line_of(trial.settings)] = trial;
  }
  return heats;
}

}  // namespace

std::optional<Table> tabulate(std::span<const Study> studies, const std::string& usual) {
  Table table{{usual}};
  std::vector<Heat> heats;
  for (const Study& study : studies) {
    for (Heat& heat : heats_of(study)) {
      if (!heat.trials.contains(usual)) continue;
      for (const std::string& design : {heat.winner, line_of(study.trials.front().settings)}) {
        if (std::ranges::count(table.designs, design) == 0) table.designs.push_back(design);
      }
      heats.push_back(std::move(heat));
    }
  }
  if (heats.empty()) return std::nullopt;
  for (auto& [row, trials, winner] : heats) {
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
