#include "tuner/search/parameter_space.hpp"

#include <algorithm>
#include <set>

#include <weft/core/error.hpp>
#include <weft_designs/solver/facts.hpp>
#include <weft_designs/solver/shuffle.hpp>

namespace weft::tuner {
namespace {

/// Returns the points at which each parameter has a value if, and only if, the alternate that it is
/// nested in is chosen.
designs::Set well_formed(const designs::ParameterList& list, designs::Diagrams& sets) {
  designs::Set points = designs::kAllPoints;
  for (std::size_t level = list.entries().size(); level-- > 0;) {
    const designs::ParameterList::Entry& entry = list.entries()[level];
    const auto is_present = [&](std::size_t value) { return value < entry.values.size(); };
    const auto agree = [&](std::size_t outer, std::size_t value) {
      return (outer == entry.parent->value) == is_present(value);
    };
    points = sets.both(points, entry.parent ? sets.where(entry.parent->parameter, level, agree)
                                            : sets.where(level, is_present));
  }
  return points;
}

}  // namespace

ParameterSpace::ParameterSpace(const designs::ParameterList& list) {
  if (list.entries().empty()) throw Error("there is no parameter to tune");
  for (const auto& [name, values, parent] : list.entries()) {
    Axis& axis = axes_.emplace_back(Axis{name});
    for (const designs::Value& value : values) {
      axis.values.push_back(value.text);
      if (value.number) axis.numbers.push_back(*value.number);
    }
  }

  const designs::Outline outline = list.outline();
  const designs::Axes levels(outline);
  designs::Budget steps = designs::Budget::of_steps();
  designs::Diagrams sets(levels.widths(), steps);
  designs::Facts facts(outline, levels, sets);
  designs::Set allowed = well_formed(list, sets);
  for (const designs::Clause& clause : outline.clauses) {
    steps.at(clause.place);
    if (clause.required) allowed = sets.both(allowed, facts.keeps(clause, {}));
    if (allowed == designs::kNoPoints)
      fail(clause.place, "nothing satisfies this, given the values and the clauses before it");
  }
  points_.emplace(sets, allowed, levels, steps);

  designs::Set best = allowed;
  for (const designs::Clause& clause : outline.clauses) {
    if (clause.required) continue;
    const designs::Set keeps = facts.keeps(clause, {});
    preferred_.emplace_back(sets, keeps, levels, steps);
    if (sets.both(best, keeps) != designs::kNoPoints) best = sets.both(best, keeps);
  }
  default_ = designs::PointSet(sets, best, levels, steps).at(0);
}

std::vector<Point> ParameterSpace::sample(std::size_t count, std::uint64_t seed) const {
  std::vector<Point> points;
  designs::Shuffle shuffle(points_->size(), seed);
  while (points.size() < count && points_->size() > points.size())
    points.push_back(points_->at(*shuffle.next()));
  return points;
}

std::vector<Point> ParameterSpace::neighbours(const Point& point) const {
  constexpr int kMaxMoves = 64;  // of one parameter, besides the two values next to its own
  std::set<Point> found;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    const auto count = static_cast<int>(axes_[axis].values.size());
    for (int value = 0; value < count && point[axis] != kAbsent; ++value) {
      const int gap = std::abs(value - point[axis]);
      if (gap == 0 || (gap > 1 && gap % (count / kMaxMoves + 1) != 0)) continue;
      if (const std::optional<Point> moved = points_->nearest(point, axis, value))
        found.insert(*moved);
    }
  }
  return {found.begin(), found.end()};
}

std::optional<Prior> ParameterSpace::preferences() const {
  if (preferred_.empty()) return std::nullopt;
  return Prior::of_preferences(preferred_.size(), [this](const Point& point) {
    return std::ranges::count_if(preferred_, [&](const auto& set) { return set.contains(point); });
  });
}

}  // namespace weft::tuner
