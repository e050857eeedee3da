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
  const Trial& best = best_of(standings);
  std::string text = fmt::format("<details{}><summary><b>{}</b>: {} points", open ? " open" : "",
                                 escaped(study.input), standings.size());
  if (!best.succeeded()) return text + "</summary>" + failures_in(standings) + "</details>\n";

  std::string features;
  for (const auto& [name, value] : study.traits) features += fmt::format(" {}={:.5g}", name, value);
  return fmt::format(
      "{}, the best {}</summary><p><code>{}</code><br><span class=\"about\">Study {}.{}</span>"
      "<div class=\"figures\">{}{}{}{}{}{}</div></details>\n",
      text, cost_text(best.cost, study.setup.objective), escaped(changes_of(best.settings, {})),
      study.id, escaped(features), progress_figure(study), forecast_figure(study),
      effects_figure(standings), occupancy_figure(best), trade_off_figures(standings),
      failures_in(standings));
}

std::string chapter_of(std::span<const Study> studies) {
  const Setup& setup = studies.front().setup;
  std::string text =
      fmt::format("<h2>{}</h2><p class=\"about\">For {}, on {}. Design {}, build {}.</p>\n",
                  escaped(setup.design), name_of(setup.objective), escaped(setup.machine),
                  escaped(setup.digest), escaped(setup.build));
  // The first trial of a search is the default point.
  if (const auto table = tabulate(studies, line_of(studies.front().trials.front().settings)))
    text += "<div class=\"figures\">" + winners_figures(*table) + "</div>\n";
  for (const Study& study : studies) text += section_of(study, &study == studies.data());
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
  for (const std::vector<Study>& chapter : chapters) page += chapter_of(chapter);
  return page + "</html>\n";
}

}  // namespace weft::tuner
