#include "tuner/explore/noise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace weft::tuner {

std::string noise_advice(std::span<const TuningResult> results,
                         std::vector<std::string> other_remedies) {
  const auto is_hidden = [](const TuningResult& result) {
    return !result.finalists.empty() && result.hidden_gain();
  };
  const auto first = std::ranges::find_if(results, is_hidden);
  if (first == results.end()) return {};

  std::vector<std::string> remedies;
  if (first->study.setup.objective == Objective::time)
    remedies.emplace_back("--objective cpu_time  leaves out the time spent waiting for a core");
  remedies.push_back(fmt::format("--finals-time {:<7.0f} takes more samples; the search resumes",
                                 std::max(300.0, std::ceil(4 * first->finals_seconds))));
  const double sample_seconds =
      std::max(first->sample_seconds, first->winner().trial.seconds.value_or(0));
  remedies.push_back(
      fmt::format("--sample-time {:<7.2g} makes each sample longer", 4 * sample_seconds));
  std::ranges::move(other_remedies, std::back_inserter(remedies));
  const std::string where =
      results.size() == 1 ? "."
                          : fmt::format(" on {} of {} inputs.",
                                        std::ranges::count_if(results, is_hidden), results.size());
  return fmt::format("\nNoise hides the result{} These would help:\n  {}\n", where,
                     fmt::join(remedies, "\n  "));
}

}  // namespace weft::tuner
