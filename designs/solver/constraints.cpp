#include <weft_designs/solver/constraints.hpp>

#include <algorithm>
#include <set>

namespace weft::designs {
namespace {

using Origin = ParameterOutline::Origin;

struct Constraint {
  Set points;
  Place place;
  std::string reason;
};

class Constraints {
 public:
  Constraints(std::size_t module, const Outline& outline, const Axes& axes, Diagrams& sets)
      : number_(module),
        module_(outline.modules[module]),
        axes_(axes),
        sets_(sets),
        facts_(outline, axes, sets) {}

  Set solve() {
    // In the order of the axes, a parameter's errors come after those of the parameters it depends
    // on.
    for (const Axes::Entry& axis : axes_.entries) {
      if (axis.module == number_) add_presence(*axis.parameter);
    }
    for (const ParameterOutline& parameter : module_.parameters) add_support(parameter);
    const Set points = enforce(kAllPoints, nullptr);
    const auto is_pinned = [](const ParameterOutline& each) {
      return each.origin == Origin::pinned;
    };
    if (std::ranges::any_of(module_.parameters, is_pinned)) return points;
    for (const ParameterOutline& parameter : module_.parameters) {
      if (parameter.origin == Origin::written) expect_of_use(parameter, points);
    }
    return points;
  }

 private:
  const Axes::Entry& axis_of(const ParameterOutline& parameter) const {
    return *axes_.find(number_, parameter.domain.key);
  }

  void add_presence(const ParameterOutline& parameter) {
    const Axes::Entry& axis = axis_of(parameter);
    const Set exists = facts_.exists(number_, parameter.domain);
    const Set present = facts_.listed(axis, [](const Value&) { return true; });
    Set listed = kNoPoints;
    Set points = kAllPoints;
    for (const Listing& listing : parameter.listings) {
      std::set<std::string_view> texts;
      for (const Value& value : listing.values) texts.insert(value.text);
      const Set applies = sets_.both(exists, facts_.under(number_, listing));
      const Set chosen =
          facts_.listed(axis, [&](const Value& value) { return texts.contains(value.text); });
      points = sets_.both(points, sets_.implies(applies, chosen));
      listed = sets_.either(listed, applies);
    }
    points = sets_.both(points, sets_.implies(present, listed));
    if (parameter.origin == Origin::pinned &&
        !parameter.domain.is_always_accepted(axis.values.front().text)) {
      points = sets_.both(points, present);
    }
    constraints_.push_back(
        {points, axis.values.front().place, parameter.domain.why_absent(module_.name)});
  }

  void add_support(const ParameterOutline& parameter) {
    const Axes::Entry& axis = axis_of(parameter);
    for (const Variant& variant : module_.vocabulary->variants()) {
      for (const Exclusion& exclusion : variant.exclusions) {
        const auto& [key, text, reason] = exclusion;
        const auto value = std::ranges::find(axis.values, text, &Value::text);
        if (key != parameter.domain.key || value == axis.values.end()) continue;
        const Set forbidden =
            sets_.both(is_chosen(axis, *value), facts_.excluded(number_, key, text));
        constraints_.push_back({sets_.all_but(forbidden), value->place,
                                module_.vocabulary->why_excluded(variant, exclusion)});
      }
    }
  }

  Set is_chosen(const Axes::Entry& axis, const Value& value) {
    return facts_.listed(axis, [&](const Value& each) { return each == value; });
  }

  /// Applies every constraint. Throws at the first that leaves no point, at `place` unless it is
  /// null.
  Set enforce(Set points, const Place* place) {
    for (const Constraint& constraint : constraints_) {
      points = sets_.both(points, constraint.points);
      if (points == kNoPoints)
        fail(place != nullptr ? *place : constraint.place, constraint.reason);
    }
    return points;
  }

  /// Throws if an alternate is in no point. The constraints treat all the numbers of a listing
  /// alike, so only its first number is checked.
  void expect_of_use(const ParameterOutline& parameter, Set points) {
    for (const Listing& listing : parameter.listings) {
      const std::size_t count = listing.values.front().number ? 1 : listing.values.size();
      for (const Value& value : std::span(listing.values).first(count)) {
        const Set wanted =
            sets_.both(facts_.under(number_, listing), is_chosen(axis_of(parameter), value));
        if (sets_.both(points, wanted) != kNoPoints ||
            parameter.domain.is_always_accepted(value.text))
          continue;
        enforce(wanted, &value.place);
      }
    }
  }

  std::size_t number_;
  const ModuleOutline& module_;
  const Axes& axes_;
  Diagrams& sets_;
  Facts facts_;
  std::vector<Constraint> constraints_;
};

}  // namespace

Set valid_points(std::size_t module, const Outline& outline, const Axes& axes, Diagrams& sets) {
  return Constraints(module, outline, axes, sets).solve();
}

}  // namespace weft::designs
