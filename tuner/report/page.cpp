#include "tuner/report/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "tuner/report/figures.hpp"
#include "tuner/report/svg.hpp"
#include "tuner/store/tabulate.hpp"

namespace weft::tuner {
namespace {

using svg::escaped;

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Weft tuning report</title>
<style>
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
body { max-width: 1500px; margin: 1.5rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { margin: 2rem 0 0 } h4 { margin: 0 0 .3rem } ul { list-style: none; padding: 0 }
summary { cursor: pointer; padding: .35rem 0 } details { border-top: 1px solid #8884 }
.figures { columns: 26rem; gap: 1.5rem } figure { margin: 0; padding: .5rem 0; break-inside: avoid }
figcaption, .about { opacity: .75; font-size: .87rem } code { font-size: .85rem }
svg { width: 100%; max-width: 40rem; font-size: 11px } text, circle, rect { fill: currentColor }
circle { opacity: .75 } .grid { stroke: #8884 } polyline { fill: none; stroke: #0072b2; stroke-width: 2 }
.axis { stroke: currentColor; opacity: .5 } .bar { fill: none; stroke: currentColor; stroke-width: 2 }
.hollow { fill: none; stroke: currentColor; stroke-width: 1.5 }
.legend { margin: .2rem 0; font-size: .87rem } .legend span { white-space: nowrap; margin-right: .6rem }
table { border-collapse: collapse } th { text-align: left } .gain { font-weight: 600 }
th, td { padding: .3rem 1.2rem .3rem 0; border-top: 1px solid #8884; vertical-align: top }
th, td:first-child, td:nth-child(3) { overflow-wrap: normal }
.c0 { color: #888 } .c1 { color: #0072b2 } .c2 { color: #e69f00 } .c3 { color: #009e73 }
.c4 { color: #cc79a7 } .c5 { color: #d55e00 }
</style>
<h1>Weft tuning report</h1>
)";

std::string failures_in(std::span<const Trial> standings) {
  constexpr std::size_t kShown = 5;
  const auto failed =
      standings | std::views::drop(std::ranges::count_if(standings, &Trial::succeeded));
  if (failed.empty()) return {};
  std::string list;
  for (const Trial& trial : failed | std::views::take(kShown)) {
    list += fmt::format("<li><b>{}</b> {} <code>{}</code>", name_of(trial.outcome),
                        escaped(trial.fault), escaped(changes_of(trial.settings, {})));
  }
  return figure("Failures", "<ul>" + list + "</ul>", fmt::format("{} in all.", failed.size()));
}

std::string section_of(const Study& study, bool open) {
  const std::vector<Trial> standings = study.standings();
  const std::string summary = fmt::format(
      R"(<details{}><summary id="study{}"><b>{}</b>: {} points. {}</summary>)", open ? " open" : "",
      study.id, escaped(study.input), standings.size(), escaped(verdict_text(study)));
  if (!standings.front().succeeded()) return summary + failures_in(standings) + "</details>\n";

  const std::vector<Verdict> verdicts = verdicts_of(study);
  const Trial& best = verdicts.empty() ? standings.front() : verdicts.front().winner().trial;
  std::string features;
  for (const auto& [name, value] : study.traits) features += fmt::format(" {}={:.5g}", name, value);
  return fmt::format(
      "{}<p>{}, at {}: <code>{}</code><br><span class=\"about\">Study {}.{}</span>"
      "<div class=\"figures\">{}{}{}{}{}{}{}</div></details>\n",
      summary, verdicts.empty() ? "The best recorded point" : "The point to use",
      cost_text(best.cost, study.setup.objective), escaped(changes_of(best.settings, {})), study.id,
      escaped(features), verdicts.empty() ? "" : finals_figure(verdicts.front()),
      progress_figure(study), forecast_figure(study), effects_figure(standings),
      occupancy_figure(best), trade_off_figures(standings), failures_in(standings));
}

std::string chapter_of(std::span<const Study> studies) {
  const Setup& setup = studies.front().setup;
  std::string text =
      fmt::format("<h2>{}</h2><p class=\"about\">For {}, on {}. Digest {}, build {}.</p>\n",
                  escaped(setup.design), escaped(name_of(setup.objective)), escaped(setup.machine),
                  escaped(setup.digest), escaped(setup.build));
  for (const Study& study : studies) text += section_of(study, &study == studies.data());
  if (setup.digest.starts_with(kOfProgram)) return text;
  // The first trial of a search is the default point.
  if (const auto table = tabulate(studies, line_of(studies.front().trials.front().settings)))
    text += "<div class=\"figures\">" + winners_figures(*table) + "</div>\n";
  return text;
}

}  // namespace

std::string report_of(std::span<const Study> studies) {
  std::vector<std::vector<Study>> chapters;
  for (const Study& study : studies) {
    const auto chapter = std::ranges::find(chapters, study.setup,
                                           [](const auto& each) { return each.front().setup; });
    (chapter == chapters.end() ? chapters.emplace_back() : *chapter).push_back(study);
  }
  std::string page(kHead);
  if (chapters.empty())
    page += "<p>The store has no trials. <code>tuner explore</code> makes some.\n";
  if (!chapters.empty()) page += verdicts_table(studies);
  for (const std::vector<Study>& chapter : chapters) page += chapter_of(chapter);
  return page + "</html>\n";
}

}  // namespace weft::tuner
