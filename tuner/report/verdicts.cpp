// The parts of the report that show verdicts.
#include <fmt/core.h>

#include <algorithm>

#include "tuner/report/figures.hpp"
#include "tuner/report/svg.hpp"

namespace weft::tuner {
namespace {

/// Returns the finalist's speed relative to the baseline's, with its interval.
svg::Interval interval_of(const Verdict& verdict, const Verdict::Finalist& finalist) {
  const auto& [trial, ratio] = finalist;
  const bool is_winner = &finalist == &verdict.winner();
  int colour = ratio.at_least > 1 ? svg::kOrange : svg::kGrey;
  if (ratio.is_a_gain()) colour = is_winner ? svg::kGreen : svg::kBlue;
  return {trial.settings == verdict.baseline ? "the baseline"
                                             : changes_of(trial.settings, verdict.baseline),
          1 / ratio.median,
          1 / ratio.at_most,
          1 / ratio.at_least,
          fmt::format("{} samples", trial.samples.size()),
          colour};
}

std::string row_of(const Study& study) {
  const std::vector<Verdict> verdicts = verdicts_of(study);
  const bool gains = !verdicts.empty() && verdicts.front().winner().ratio.is_a_gain();
  std::string use;
  if (!verdicts.empty()) {
    const Verdict& verdict = verdicts.front();
    use = gains ? fmt::format(
                      "<code>{}</code>",
                      svg::escaped(changes_of(verdict.winner().trial.settings, verdict.baseline)))
                : "the baseline";
  }
  return fmt::format(R"(<tr><td>{}<td><a href="#study{}">{}</a><td>{}<td{}>{}<td>{})"
                     "\n",
                     svg::escaped(study.setup.design), study.id, svg::escaped(study.input),
                     svg::escaped(name_of(study.setup.objective)), gains ? R"( class="gain")" : "",
                     svg::escaped(verdict_text(study)), use);
}

}  // namespace

std::string verdicts_table(std::span<const Study> studies) {
  std::vector<const Study*> ordered;
  for (const Study& study : studies) ordered.push_back(&study);
  std::ranges::sort(ordered, std::greater(), [](auto* study) { return study->trials.back().id; });
  std::string text =
      "<h2>Verdicts</h2><p class=\"about\">The latest first. The baseline is the default point, or "
      "the first that ran if that failed.</p>\n"
      "<table><tr><th>Tuned<th>On<th>For<th>Verdict<th>Use\n";
  for (const Study* study : ordered) text += row_of(*study);
  return text + "</table>\n";
}

std::string finals_figure(const Verdict& verdict) {
  std::vector<svg::Interval> intervals;
  intervals.reserve(verdict.finalists.size());
  for (const Verdict::Finalist& finalist : verdict.finalists)
    intervals.push_back(interval_of(verdict, finalist));
  return figure("The finals",
                svg::error_bars(intervals, "gain over the baseline") +
                    svg::legend({{svg::kGreen, "the winner"},
                                 {svg::kBlue, "another confirmed gain"},
                                 {svg::kGrey, "no confirmed difference"},
                                 {svg::kOrange, "confirmed worse"}}),
                "A dot is the median of the samples, each paired with one of the baseline. Its bar "
                "is the 99% confidence interval. A hollow dot has too few samples for one.");
}

}  // namespace weft::tuner
