#include "tuner/report/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tuner/explore/effects.hpp"
#include "tuner/report/svg.hpp"

namespace weft::tuner {
namespace {

/// The marks on this dimension are the objective's values, and not its costs.
svg::Dimension dimension_of(std::string title, const Objective& objective) {
  return {std::move(title),
          [objective](double value) { return cost_text(objective.cost_of(value), objective); }};
}

void costs_to_values(svg::Scatter& chart, double svg::Mark::* coordinate,
                     const Objective& objective) {
  for (std::vector<svg::Mark>* marks : {&chart.dots, &chart.line}) {
    for (svg::Mark& mark : *marks) mark.*coordinate = objective.value_of(mark.*coordinate);
  }
}

/// Drops grey dots evenly, since an imported study may have more trials than a page can show. All
/// coloured dots are kept.
void thin_out(std::vector<svg::Mark>& dots) {
  constexpr std::size_t kMaxDots = 400;
  const std::size_t stride = dots.size() / kMaxDots + 1;
  std::size_t index = 0;
  std::erase_if(dots,
                [&](const svg::Mark& dot) { return index++ % stride != 0 && dot.colour == 0; });
}

/// Draws time against another measure, with the Pareto front in colour.
std::string trade_off(std::span<const Trial> standings, std::optional<double> Trial::* measure,
                      const Objective& against) {
  svg::Scatter chart{dimension_of("time", Objective::time), dimension_of(against.name, against)};
  for (const Trial& trial : standings) {
    if (trial.seconds && trial.*measure)
      chart.dots.push_back({*trial.seconds, *(trial.*measure), 0,
                            changes_of(trial.settings, standings.front().settings)});
  }
  if (chart.dots.empty()) return {};
  std::ranges::sort(chart.dots, {}, &svg::Mark::x);
  for (svg::Mark& dot : chart.dots) {
    if (!chart.line.empty() && dot.y >= chart.line.back().y) continue;
    dot.colour = 1;
    chart.line.push_back(dot);
  }
  thin_out(chart.dots);
  return chart.draw();
}

}  // namespace

std::string figure(std::string_view title, std::string_view body, std::string_view caption) {
  return fmt::format("<figure><h4>{}</h4>{}<figcaption>{}</figcaption></figure>\n",
                     svg::escaped(title), body, svg::escaped(caption));
}

std::string progress_figure(const Study& study) {
  const Objective& objective = study.setup.objective;
  svg::Scatter chart{{"trial"}, dimension_of(objective.name, objective), {}, {}, true};
  double count = 0;
  for (const Trial& trial : study.trials) {
    if (trial.phase == Phase::finals && count > 0) continue;
    ++count;
    if (!trial.succeeded()) continue;
    chart.dots.push_back(
        {count, trial.cost, 0, changes_of(trial.settings, study.trials.front().settings)});
    if (!chart.line.empty() && trial.cost >= chart.line.back().y) continue;
    if (!chart.line.empty()) chart.line.push_back({count, chart.line.back().y});
    chart.line.push_back({count, trial.cost});
  }
  const std::string title = fmt::format("Best {} against trials", objective.name);
  if (chart.line.empty()) return figure(title, "", "No trial of the search succeeded.");
  chart.line.push_back({count, chart.line.back().y});
  thin_out(chart.dots);
  costs_to_values(chart, &svg::Mark::y, objective);
  return figure(
      title, chart.draw() + svg::legend({{svg::kGrey, "a trial"}, {svg::kBlue, "the best so far"}}),
      "A trial of the search has few samples, so the best of many is partly luck. Only the finals "
      "confirm a gain.");
}

std::string forecast_figure(const Study& study) {
  const Objective& objective = study.setup.objective;
  svg::Scatter chart{dimension_of("measured", objective), dimension_of("predicted", objective)};
  for (const Trial& trial : study.trials) {
    if (!trial.succeeded() || trial.phase != Phase::search) continue;
    if (trial.modelled && objective == Objective::time)
      chart.dots.push_back({trial.cost, *trial.modelled, 2, "model"});
    if (trial.expected) chart.dots.push_back({trial.cost, *trial.expected, 1, "k-NN"});
  }
  const char* const title = "Predicted against measured";
  if (chart.dots.empty()) return {};
  const auto [leftmost, rightmost] = std::ranges::minmax(chart.dots, {}, &svg::Mark::x);
  // The line y = x is drawn in segments, since it is a curve if only one axis is logarithmic.
  constexpr int kSegments = 32;
  for (int i = 0; i <= kSegments; ++i) {
    const double cost = leftmost.x * std::pow(rightmost.x / leftmost.x, 1.0 * i / kSegments);
    chart.line.push_back({cost, cost});
  }
  for (const auto coordinate : {&svg::Mark::x, &svg::Mark::y})
    costs_to_values(chart, coordinate, objective);
  std::vector<std::pair<int, std::string>> meanings;
  for (const auto& [colour, meaning] :
       {std::pair(svg::kBlue, "the search's forecast before the trial"),
        std::pair(svg::kOrange, "the machine model")}) {
    if (std::ranges::count(chart.dots, colour, &svg::Mark::colour) > 0)
      meanings.emplace_back(colour, meaning);
  }
  return figure(title, chart.draw() + svg::legend(meanings), "On the line, a forecast is exact.");
}

std::string effects_figure(std::span<const Trial> standings) {
  constexpr std::size_t kMaxLevels = 4;
  const char* const title = "Each parameter's effect";
  const std::vector<Effect> effects = effects_in(standings);
  if (effects.empty())
    return figure(title, "", "No parameter has an effect that stands out from the noise.");
  const double widest = std::max(effects.front().spread(), 1.1) - 1;
  std::vector<svg::Bar> bars;
  int colour = 0;
  for (const auto& [parameter, levels] : effects) {
    colour = colour == svg::kBlue ? svg::kGrey : svg::kBlue;
    for (std::size_t i = 0; i < levels.size(); ++i) {
      if (i + 1 >= kMaxLevels && i + 1 < levels.size()) continue;
      bars.push_back(
          {fmt::format("{} = {}", parameter, levels[i].value), (levels[i].factor - 1) / widest,
           i == 0 ? "best" : fmt::format("+{:.0f}%", 100 * (levels[i].factor - 1)), colour});
    }
  }
  return figure(title, svg::bars(bars),
                "The cost of a value over its parameter's best, with the others allowed for. Of "
                "many values, it shows the best three and the worst. Blue and grey only set one "
                "parameter apart from the next.");
}

std::string occupancy_figure(const Trial& best) {
  std::vector<svg::Bar> bars;
  for (const auto& [module, items, occupancy, seconds] : best.counters) {
    if (occupancy > 0)
      bars.push_back(
          {module, occupancy,
           fmt::format("{:.0f}% in {}", 100 * occupancy, cost_text(seconds, Objective::time, 3))});
  }
  const char* const title = "Occupancy by module";
  if (bars.empty()) return {};
  return figure(title, svg::bars(bars),
                "The share of lane steps that served an item, under the winner.");
}

std::string trade_off_figures(std::span<const Trial> standings) {
  const std::string memory = trade_off(standings, &Trial::bytes, Objective::memory);
  const std::string energy = trade_off(standings, &Trial::joules, Objective::energy);
  if (memory.empty() && energy.empty()) return {};
  return figure("Time, memory and energy",
                memory + energy +
                    svg::legend({{svg::kBlue, "no trial measured less of both"},
                                 {svg::kGrey, "any other point"}}),
                fmt::format("{}{}", memory.empty() ? "Memory was not measured." : "",
                            energy.empty() ? "Energy was not measured." : ""));
}

}  // namespace weft::tuner
