#include <weft_designs/solver/solution.hpp>

#include <ranges>
#include <utility>

#include <weft_designs/solver/constraints.hpp>
#include <weft_designs/solver/facts.hpp>
#include <weft_designs/solver/no_effect.hpp>

namespace weft::designs {
namespace {

Axis describe(const Axes::Entry& entry, const Outline& outline) {
  Axis axis{outline.modules[entry.module].name + '.' + entry.parameter->domain.key};
  for (const Value& value : entry.values) {
    axis.values.push_back(value.text);
    if (value.number) axis.numbers.push_back(*value.number);
  }
  return axis;
}

/// The intersection of the sets. Going from the last level to the first puts each set on top of the
/// result so far, which then need not be traversed again.
Set all_of(const std::vector<Set>& parts, Diagrams& sets) {
  Set result = kAllPoints;
  for (const Set part : std::views::reverse(parts)) result = sets.both(part, result);
  return result;
}

}  // namespace

Solution::Solution(std::shared_ptr<const Outline> design, const Features& known, Budget& steps)
    : outline(std::move(design)), features(known), axes(*outline) {
  Diagrams sets(axes.widths(), steps.at(outline->place));
  Facts facts(*outline, axes, sets);
  std::vector<Set> by_module(outline->modules.size());
  for (std::size_t i = 0; i < by_module.size(); ++i) {
    const Set valid = valid_points(i, *outline, axes, sets);
    by_module[i] = sets.both(valid, distinct_points(i, *outline, axes, sets));
  }
  Set space = all_of(by_module, sets);

  std::vector<Set> preferred;
  for (const Clause& clause : outline->clauses) {
    steps.at(clause.place);
    const Set keeps = facts.keeps(clause, features);
    if (!clause.required) preferred.push_back(keeps);
    if (clause.required) space = sets.both(space, keeps);
    if (space == kNoPoints)
      fail(clause.place, "nothing satisfies this, given the alternates and the clauses before it");
  }

  steps.at(outline->place);
  std::vector<Set> on_cpu;
  for (const Axes::Entry& entry : axes.entries) {
    public_axes.push_back(describe(entry, *outline));
    if (entry.parameter->domain.key == kDevice && !features.gpu)
      on_cpu.push_back(facts.is(entry.module, kDevice, name_of(Device::cpu)));
  }
  space = sets.both(space, all_of(on_cpu, sets));
  points.emplace(sets, space, axes, steps);

  Set best = space;
  for (const Set keeps : preferred) {
    preferences.emplace_back(sets, keeps, axes, steps);
    if (const Set narrower = sets.both(best, keeps); narrower != kNoPoints) best = narrower;
  }
  if (best != kNoPoints) default_point = PointSet(sets, best, axes, steps).at(0);
}

}  // namespace weft::designs
