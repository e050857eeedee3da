#include <weft_designs/language/clauses.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include <weft_designs/language/text.hpp>

#include <weft/core/text.hpp>

namespace weft::designs {
namespace {

const Feature* feature_at(const syntax::Word& word) {
  std::vector<std::string> names;
  for (const Feature& feature : kFeatures) {
    if (feature.name == word.text) return &feature;
    names.emplace_back(feature.name);
  }
  fail(word.place, fmt::format("there is no feature {}", quote(word.text)),
       suggest(word.text, names));
}

Operand operand_at(const syntax::Word& word, const Outline& design) {
  Operand operand{.value = {word.text, to_number(word.text), word.place}};
  if (operand.value.number || word.text.find('.') == std::string::npos) return operand;
  if (word.text.starts_with(std::string(kInput) + '.')) {
    operand.feature = feature_at(word);
    return operand;
  }
  std::tie(operand.module, operand.parameter) = design.parameter_at(word.text, word.place);
  const Domain& domain = *operand.parameter;
  if (domain.defaults.empty() && design.modules[operand.module].find(domain.key) == nullptr) {
    fail(word.place, fmt::format("{} must be listed before a clause can name it", word.text));
  }
  return operand;
}

bool is_literal(const Operand& operand) { return !operand.parameter && operand.feature == nullptr; }

bool is_numeric(const Operand& operand) {
  if (operand.parameter) return operand.parameter->words.empty();
  return operand.feature != nullptr || operand.value.number;
}

void check_comparable(const Operand& subject, const Operand& other, const syntax::Word& relation) {
  const Value& value = other.value;
  if (is_literal(subject)) {
    fail(subject.value.place,
         fmt::format("{} is neither a parameter nor a feature", quote(subject.value.text)),
         "write MODULE.PARAMETER or input.FEATURE");
  }
  if (is_literal(other) && !is_numeric(subject))
    value_in(*subject.parameter, value.text, value.place);
  if (is_numeric(subject) != is_numeric(other)) {
    fail(value.place, fmt::format("{} is a {}, and {} is not", subject.value.text,
                                  is_numeric(subject) ? "number" : "word", quote(value.text)));
  }
  if (!is_numeric(subject) && relation.text != "==" && relation.text != "!=") {
    fail(relation.place, "words have no order", "write == or !=");
  }
}

Condition resolve(const syntax::Expression& expression, const Outline& design) {
  Condition condition{.connective = expression.connective, .relation = expression.relation.text};
  for (const auto& operand : expression.operands)
    condition.operands.push_back(resolve(operand, design));
  if (expression.connective != syntax::Connective::none) return condition;
  const Operand& left = condition.left = operand_at(expression.left, design);
  const Operand& right = condition.right = operand_at(expression.right, design);
  const bool swapped = is_literal(left) && !is_literal(right);
  check_comparable(swapped ? right : left, swapped ? left : right, expression.relation);
  return condition;
}

void for_each_condition(Condition& condition, const std::function<void(Condition&)>& visit) {
  visit(condition);
  for (Condition& operand : condition.operands) for_each_condition(operand, visit);
}

void for_each_condition(Clause& clause, const std::function<void(Condition&)>& visit) {
  for_each_condition(clause.body, visit);
  if (clause.condition) for_each_condition(*clause.condition, visit);
}

}  // namespace

Clause resolve(const syntax::Clause& clause, const Outline& design) {
  Clause result{clause.place, clause.required, resolve(clause.body, design)};
  if (clause.condition) result.condition = resolve(*clause.condition, design);
  return result;
}

Clause relocated(Clause clause, std::size_t first_module, std::size_t& size) {
  for_each_condition(clause, [&](Condition& condition) {
    condition.left.module += first_module;
    condition.right.module += first_module;
    ++size;
  });
  return clause;
}

Clause renumbered(Clause clause, std::span<const std::size_t> numbers) {
  for_each_condition(clause, [&](Condition& condition) {
    condition.left.module = numbers[condition.left.module];
    condition.right.module = numbers[condition.right.module];
  });
  return clause;
}

}  // namespace weft::designs
