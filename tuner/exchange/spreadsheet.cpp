#include "tuner/exchange/spreadsheet.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include <weft/core/csv.hpp>
#include <weft/core/text.hpp>

namespace weft::tuner {
namespace {

/// csv::cell would escape a leading minus sign as the start of a formula, so numbers bypass it.
std::string value_cell(const std::string& value) {
  return to_number(value) ? value : csv::cell(value);
}

}  // namespace

std::string spreadsheet_of(std::span<const Study> studies) {
  std::set<std::string> features;
  std::set<std::string> parameters;
  for (const Study& study : studies) {
    for (const auto& [name, value] : study.traits) features.insert(name);
    for (const Trial& trial : study.trials) {
      for (const auto& [name, value] : trial.settings) parameters.insert(name);
    }
  }
  std::string text =
      "study,design,input,machine,build,objective,when,phase,outcome,fault,cost,seconds,bytes,"
      "joules,expected,modelled";
  for (const std::string& name : features) text += ',' + csv::cell(name);
  for (const std::string& name : parameters) text += ',' + csv::cell(name);

  for (const auto& [id, setup, input, source, traits, trials] : studies) {
    for (const Trial& trial : trials) {
      text += fmt::format("\n{},{},{},{},{},{},{},{},{},{}", id, csv::cell(setup.design),
                          csv::cell(input), csv::cell(setup.machine), csv::cell(setup.build),
                          csv::cell(name_of(setup.objective)), csv::cell(trial.time),
                          name_of(trial.phase), name_of(trial.outcome), csv::cell(trial.fault));
      const auto cost =
          trial.succeeded() ? std::optional(setup.objective.value_of(trial.cost)) : std::nullopt;
      const auto expected =
          trial.expected ? std::optional(setup.objective.value_of(*trial.expected)) : std::nullopt;
      for (const auto& number :
           {cost, trial.seconds, trial.bytes, trial.joules, expected, trial.modelled})
        text += number ? fmt::format(",{:.7g}", *number) : ",";
      for (const std::string& name : features)
        text += traits.contains(name) ? fmt::format(",{:.7g}", traits.at(name)) : ",";
      for (const std::string& name : parameters)
        text += ',' + (trial.settings.contains(name) ? value_cell(trial.settings.at(name)) : "");
    }
  }
  return text + '\n';
}

}  // namespace weft::tuner
