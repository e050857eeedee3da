#include "tuner/store/adviser.hpp"

#include <algorithm>
#include <utility>

#include <weft/select/tables.hpp>

#include "tuner/store/tabulate.hpp"

namespace weft::tuner {
namespace {

/// Forecasts from the table's designs that lie in `space`. Returns nullopt if the default is not
/// among them, or if the table is not `shipped` and has no similar input.
std::optional<Advice> consult(const designs::Space& space, const Table& table, const Traits& traits,
                              const std::function<double(const Point&)>& model, bool shipped) {
  const auto [kept, points] = measured_points(space, table);
  if (points.empty() || points.front() != space.default_point()) return std::nullopt;

  std::vector<double> modelled;
  if (model) std::ranges::transform(points, std::back_inserter(modelled), model);
  const Predictor predictor(table.with_designs(kept).seen_by(traits));
  const Forecast forecast = predictor.forecast(traits, modelled);
  if (!shipped && !predictor.covers(traits, forecast)) return std::nullopt;

  Advice advice{shipped ? "shipped table" : "store", points[forecast.best(Forecast::kWorthwhile)]};
  for (std::size_t i = 0; i < points.size(); ++i)
    advice.options.push_back({points[i], forecast.slowdowns[i] - forecast.slowdowns.front()});
  std::ranges::stable_sort(advice.options, {}, &Advice::Option::slowdown);
  for (const auto& [row, distance, weight] : forecast.neighbours) {
    const Table::Row& near = predictor.table().rows[row];
    advice.neighbours.push_back(
        {near.input, distance, weight, predictor.table().designs[near.winner()]});
  }
  return advice;
}

}  // namespace

std::optional<Point> point_in(const designs::Space& space, const Settings& settings) {
  Point point = project(settings, space.axes());
  const bool whole = point.size() - std::ranges::count(point, kAbsent) == settings.size();
  if (!whole) return std::nullopt;
  return space.equivalent(std::move(point));
}

MeasuredPoints measured_points(const designs::Space& space, const Table& table) {
  std::vector<std::size_t> kept;
  std::vector<Point> points;
  for (std::size_t i = 0; i < table.designs.size(); ++i) {
    const std::optional<Point> point = point_in(space, settings_in(table.designs[i]));
    if (!point) continue;
    const bool first = *point == space.default_point();
    kept.insert(first ? kept.begin() : kept.end(), i);
    points.insert(first ? points.begin() : points.end(), *point);
  }
  return {std::move(kept), std::move(points)};
}

std::string default_line(const designs::Space& space) {
  return line_of(settings_at(space.default_point(), space.axes()));
}

std::optional<Advice> advise(const designs::Space& space, std::span<const Study> studies,
                             const Traits& traits,
                             const std::function<double(const Point&)>& model) {
  if (space.size() == 0) return std::nullopt;
  if (const std::optional<Table> table = tabulate(studies, default_line(space))) {
    if (auto advice = consult(space, *table, traits, model, false)) return advice;
  }
  const std::optional<Table> table = shipped_table(space.name());
  return table ? consult(space, *table, traits, model, true) : std::nullopt;
}

}  // namespace weft::tuner
