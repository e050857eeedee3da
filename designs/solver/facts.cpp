#include <weft_designs/solver/facts.hpp>

#include <algorithm>

namespace weft::designs {
namespace {

bool holds(const Value& left, std::string_view relation, const Value& right) {
  if (!left.number) return (left == right) == (relation == "==");
  if (*left.number == *right.number) return relation.ends_with('=') && relation != "!=";
  return relation == "!=" || relation.starts_with(*left.number < *right.number ? '<' : '>');
}

bool any_value(const Value& /*value*/) { return true; }

}  // namespace

Set Facts::listed(const Axes::Entry& axis, const Test& passes) {
  return sets_.where(
      axis.level, [&](std::size_t i) { return i < axis.values.size() && passes(axis.values[i]); });
}

Set Facts::takes(std::size_t module, const Domain& domain, const Test& passes) {
  const Axes::Entry* axis = axes_.find(module, domain.key);
  Set result = kNoPoints;
  Set undecided = exists(module, domain);
  if (axis != nullptr) {
    result = listed(*axis, passes);
    undecided = sets_.both(undecided, sets_.all_but(listed(*axis, any_value)));
  }
  for (const Value& fallback : domain.fallbacks) {
    const Set barred =
        domain.picks_variant() ? kNoPoints : excluded(module, domain.key, fallback.text);
    if (passes(fallback))
      result = sets_.either(result, sets_.both(undecided, sets_.all_but(barred)));
    undecided = sets_.both(undecided, barred);
  }
  return result;
}

Set Facts::is(std::size_t module, std::string_view key, std::string_view value) {
  return takes(module, outline_.modules[module].vocabulary->domain(key),
               [&](const Value& each) { return each.text == value; });
}

Set Facts::exists(std::size_t module, const Domain& domain) {
  Set result = domain.variants.empty() ? kAllPoints : kNoPoints;
  for (const std::string& variant : domain.variants)
    result = sets_.either(result, uses(module, variant));
  return domain.under.empty() ? result
                              : sets_.both(result, is(module, domain.under, domain.alternate));
}

Set Facts::uses(std::size_t module, std::string_view variant) {
  Set result = is(module, kVariant, variant);
  for (const ParameterOutline& parameter : outline_.modules[module].parameters) {
    if (parameter.domain.key.starts_with(kVariantFrom)) {
      result = sets_.either(result, is(module, parameter.domain.key, variant));
    }
  }
  return result;
}

Set Facts::excluded(std::size_t module, std::string_view key, std::string_view value) {
  const auto bars = [&](const Variant& variant) {
    return std::ranges::any_of(variant.exclusions, [&](const Exclusion& exclusion) {
      return exclusion.parameter == key && exclusion.value == value;
    });
  };
  const std::vector<Variant>& variants = outline_.modules[module].vocabulary->variants();
  if (std::ranges::none_of(variants, bars)) return kNoPoints;
  Set allowed = kNoPoints;
  for (const Variant& variant : variants) {
    if (!bars(variant)) allowed = sets_.either(allowed, uses(module, variant.name));
  }
  return sets_.all_but(allowed);
}

Set Facts::takes(const Operand& operand, const Features& features, const Test& passes) {
  if (operand.parameter) return takes(operand.module, *operand.parameter, passes);
  if (operand.feature == nullptr) return passes(operand.value) ? kAllPoints : kNoPoints;
  const std::optional<double> known = features.*operand.feature->value;
  return known && passes(Value::of(*known)) ? kAllPoints : kNoPoints;
}

Facts::Truth Facts::compare(const Condition& comparison, const Features& features) {
  // Go through the values of the side that has fewer.
  const auto values_of = [&](const Operand& operand) {
    std::vector<Value> values;
    takes(operand, features, [&](const Value& value) { return values.push_back(value), true; });
    return values;
  };
  const std::vector<Value> lefts = values_of(comparison.left);
  const std::vector<Value> rights = values_of(comparison.right);
  const bool by_left = lefts.size() <= rights.size();
  const Operand& fixed = by_left ? comparison.left : comparison.right;
  const Operand& free = by_left ? comparison.right : comparison.left;

  Set yes = kNoPoints;
  for (const Value& value : by_left ? lefts : rights) {
    const Set here = takes(fixed, features, [&](const Value& each) { return each == value; });
    const Set there = takes(free, features, [&](const Value& each) {
      return by_left ? holds(value, comparison.relation, each)
                     : holds(each, comparison.relation, value);
    });
    yes = sets_.either(yes, sets_.both(here, there));
  }
  const Set known = sets_.both(takes(fixed, features, any_value), takes(free, features, any_value));
  return {yes, sets_.both(known, sets_.all_but(yes))};
}

Facts::Truth Facts::truth(const Condition& condition, const Features& features) {
  using enum syntax::Connective;
  if (condition.connective == none) return compare(condition, features);
  Truth result = truth(condition.operands.front(), features);
  if (condition.connective == negation) return {result.no, result.yes};
  for (const Condition& operand : std::span(condition.operands).subspan(1)) {
    const auto [yes, no] = truth(operand, features);
    result = condition.connective == all
                 ? Truth{sets_.both(result.yes, yes), sets_.either(result.no, no)}
                 : Truth{sets_.either(result.yes, yes), sets_.both(result.no, no)};
  }
  return result;
}

Set Facts::keeps(const Clause& clause, const Features& features) {
  const Set applies = clause.condition ? truth(*clause.condition, features).yes : kAllPoints;
  return sets_.all_but(sets_.both(applies, truth(clause.body, features).no));
}

}  // namespace weft::designs
