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

Facts::Values Facts::values_of(std::size_t module, const Domain& domain) {
  Values values{axes_.find(module, domain.key)};
  Set undecided = exists(module, domain);
  if (values.axis != nullptr)
    undecided = sets_.both(undecided, sets_.all_but(listed(*values.axis, any_value)));
  for (const std::string& text : domain.defaults) {
    const Value fallback = value_in(domain, text);
    const Set forbidden =
        domain.picks_variant() ? kNoPoints : excluded(module, domain.key, fallback.text);
    values.unlisted.emplace_back(fallback, sets_.both(undecided, sets_.all_but(forbidden)));
    undecided = sets_.both(undecided, forbidden);
  }
  return values;
}

Facts::Values Facts::values_of(const Operand& operand, const Features& features) {
  if (operand.parameter) return values_of(operand.module, *operand.parameter);
  if (operand.feature == nullptr) return {.unlisted = {{operand.value, kAllPoints}}};
  const std::optional<double> known = features.*operand.feature->value;
  return known ? Values{.unlisted = {{Value::of(*known), kAllPoints}}} : Values{};
}

Set Facts::takes(const Values& values, const Test& passes) {
  Set result = values.axis != nullptr ? listed(*values.axis, passes) : kNoPoints;
  for (const auto& [value, points] : values.unlisted) {
    if (passes(value)) result = sets_.either(result, points);
  }
  return result;
}

Set Facts::is(std::size_t module, std::string_view key, std::string_view value) {
  return takes(values_of(module, outline_.modules[module].vocabulary->domain(key)),
               [&](const Value& each) { return each.text == value; });
}

Set Facts::under(std::size_t module, const Listing& listing) {
  Set points = kAllPoints;
  for (const auto& [key, value] : listing.under)
    points = sets_.both(points, is(module, key, value));
  return points;
}

Set Facts::exists(std::size_t module, const Domain& domain) {
  Set result = domain.variants.empty() ? kAllPoints : kNoPoints;
  for (const std::string& variant : domain.variants)
    result = sets_.either(result, uses(module, variant));
  Set in_kernels = domain.kernels.empty() ? kAllPoints : kNoPoints;
  for (const std::string& kernel : domain.kernels)
    in_kernels = sets_.either(in_kernels, is(module, kKernel, kernel));
  result = sets_.both(result, in_kernels);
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
    return exclusion_in(variant, key, value) != nullptr;
  };
  const std::vector<Variant>& variants = outline_.modules[module].vocabulary->variants();
  if (std::ranges::none_of(variants, bars)) return kNoPoints;
  Set allowed = kNoPoints;
  for (const Variant& variant : variants) {
    if (!bars(variant)) allowed = sets_.either(allowed, uses(module, variant.name));
  }
  return sets_.all_but(allowed);
}

Facts::Truth Facts::compare(const Condition& comparison, const Features& features) {
  const Values left = values_of(comparison.left, features);
  const Values right = values_of(comparison.right, features);
  const std::string_view relation = comparison.relation;
  Set yes = kNoPoints;
  if (left.axis != nullptr && right.axis != nullptr) {
    const std::vector<Value>& a = left.axis->values;
    const std::vector<Value>& b = right.axis->values;
    yes = sets_.where(left.axis->level, right.axis->level, [&](std::size_t i, std::size_t j) {
      return i < a.size() && j < b.size() && holds(a[i], relation, b[j]);
    });
  }
  for (const auto& [a, points] : left.unlisted) {
    const Set others = takes(right, [&](const Value& b) { return holds(a, relation, b); });
    yes = sets_.either(yes, sets_.both(points, others));
  }
  for (const auto& [b, points] : right.unlisted) {
    const Set others = takes(left, [&](const Value& a) { return holds(a, relation, b); });
    yes = sets_.either(yes, sets_.both(points, others));
  }
  const Set known = sets_.both(takes(left, any_value), takes(right, any_value));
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
