#include "tuner/explore/ranking.hpp"

#include <fmt/format.h>

#include <weft_designs/language/text.hpp>

namespace weft::tuner {

std::string ranking_of(const TuningResult& result) {
  const Setup& setup = result.study.setup;
  std::string text = fmt::format("\nrank {:>11} {:>6} {:>14} {:>7}  changes from the baseline\n",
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
  return fmt::format("{}\n{}\n", text, result.text());
}

}  // namespace weft::tuner
