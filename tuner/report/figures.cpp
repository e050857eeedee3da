#include "tuner/report/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tuner/explore/effects.hpp"
#include "tuner/report/svg.hpp"

namespace weft::tuner {
namespace {

svg::Dimension dimension_of(std::string title, Objective objective) {
  return {std::move(title), [objective](double cost) { return cost_text(cost, objective, 3); }};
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
                      Objective against) {
  svg::Scatter chart{dimension_of("time", Objective::time),
                     dimension_of(std::string(name_of(against)), against)};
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
  const Objective objective = study.setup.objective;
  svg::Scatter chart{
      {"trial"}, dimension_of(std::string(name_of(objective)), objective), {}, {}, true};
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
  const std::string title = fmt::format("Best {} against trials", name_of(objective));
  if (chart.line.empty()) return figure(title, "", "No trial of the search succeeded.");
  chart.line.push_back({count, chart.line.back().y});
  thin_out(chart.dots);
  return figure(title, chart.draw(), "Each dot is a trial. The line is the best so far.");
}

std::string forecast_figure(const Study& study) {
  const Objective objective = study.setup.objective;
  svg::Scatter chart{dimension_of("measured", objective), dimension_of("predicted", objective)};
  for (const Trial& trial : study.trials) {
    if (!trial.succeeded() || trial.phase != Phase::search) continue;
    if (trial.modelled && objective == Objective::time)
      chart.dots.push_back({trial.cost, *trial.modelled, 2, "model"});
    if (trial.expected) chart.dots.push_back({trial.cost, *trial.expected, 1, "k-NN"});
  }
  const char* const title = "Predicted against measured";
  if (chart.dots.empty()) return figure(title, "", "These trials came with no predictions.");
  const auto [leftmost, rightmost] = std::ranges::minmax(chart.dots, {}, &svg::Mark::x);
  // The line y = x is drawn in segments, since it is a curve if only one axis is logarithmic.
  constexpr int kSegments = 32;
  for (int i = 0; i <= kSegments; ++i) {
    const double cost = leftmost.x * std::pow(rightmost.x / leftmost.x, 1.0 * i / kSegments);
    chart.line.push_back({cost, cost});
  }
  return figure(title, chart.draw(),
                "Blue is the k-NN forecast before each trial, and orange the machine model. On the "
                "line they would be exact.");
}

std::string effects_figure(std::span<const Trial> standings) {
  constexpr std::size_t kMaxLevels = 4;
  const char* const title = "Each parameter's effect";
  const std::vector<Effect> effects = effects_in(standings);
  if (effects.empty()) return figure(title, "", "No parameter varied.");
  const double widest = std::max(effects.front().spread(), 1.1) - 1;
  std::vector<svg::Bar> bars;
  int colour = 0;
  for (const auto& [parameter, levels] : effects) {
    colour = colour == 1 ? 3 : 1;
    for (std::size_t i = 0; i < levels.size(); ++i) {
      if (i + 1 >= kMaxLevels && i + 1 < levels.size()) continue;
      bars.push_back(
          {fmt::format("{} = {}", parameter, levels[i].value), (levels[i].factor - 1) / widest,
           i == 0 ? "best" : fmt::format("+{:.0f}%", 100 * (levels[i].factor - 1)), colour});
    }
  }
  return figure(title, svg::bars(bars),
                "The cost of a value over its parameter's best, with the others allowed for. Of "
                "many values, it shows the best three and the worst.");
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
  if (bars.empty()) return figure(title, "", "No module counted its lanes.");
  return figure(title, svg::bars(bars),
                "The share of lane steps that served an item, under the best point.");
}

std::string trade_off_figures(std::span<const Trial> standings) {
  const std::string memory = trade_off(standings, &Trial::bytes, Objective::memory);
  const std::string energy = trade_off(standings, &Trial::joules, Objective::energy);
  return figure("Time, memory and energy", memory + energy,
                fmt::format("{}{}",
                            memory.empty() ? "Memory was not measured."
                                           : "No point beats a blue one on both counts.",
                            energy.empty() ? " Energy was not measured." : ""));
}

}  // namespace weft::tuner
