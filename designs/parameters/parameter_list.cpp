#include <weft_designs/parameters/parameter_list.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include <weft/core/text.hpp>
#include <weft_designs/language/alternates.hpp>
#include <weft_designs/language/text.hpp>

namespace weft::designs {
namespace {

syntax::Parameters parsed(std::string origin, std::string text) {
  return syntax::parse_parameters(
      std::make_shared<const Source>(Source{std::move(origin), std::move(text), {}}));
}

/// A number keeps its spelling, since `3.10` and `1.0` may mean more to a program than 3.1 and 1.
Value value_at(const syntax::Word& word) {
  const bool quoted = word.text.starts_with('"');
  std::string text = quoted ? word.text.substr(1, word.text.size() - 2) : word.text;
  const std::optional<double> number = to_number(text);
  return {std::move(text), number, word.place};
}

std::vector<Value> values_in_range(const syntax::Word& key, const syntax::Alternate& range) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  return expand(range, {.key = key.text, .bounds = {{key.text, -kLargest, kLargest, false}}});
}

Domain domain_of(std::size_t index) { return {.key = std::to_string(index)}; }

bool has_numbers(const ParameterList::Entry& entry) { return !!entry.values.front().number; }

void expect_listed(const Value& value, const ParameterList::Entry& entry) {
  std::vector<std::string> texts;
  for (const Value& each : entry.values) {
    if (each == value || (value.number && each.number == value.number)) return;
    texts.push_back(each.text);
  }
  fail(value.place, fmt::format("{} cannot be {}", entry.name, quote(value.text)),
       suggest(value.text, texts));
}

}  // namespace

void ParameterList::add(const syntax::Parameters& parameters) {
  for (const syntax::Assignment& assignment : parameters.assignments) list(assignment, {});
  for (const auto& [place, required, body, condition] : parameters.clauses) {
    clauses_.push_back({place, required, resolve(body),
                        condition ? std::optional(resolve(*condition)) : std::nullopt});
  }
}

void ParameterList::add(std::string origin, std::string text) {
  add(parsed(std::move(origin), std::move(text)));
}

void ParameterList::require(std::string origin, std::string settings, std::string_view relation) {
  const auto [assignments, clauses] = parsed(std::move(origin), std::move(settings));
  if (!clauses.empty()) fail(clauses.front().place, "expected NAME=VALUE, not a clause");
  for (const auto& [key, alternates] : assignments) {
    const auto& [word, range, nested] = alternates.front();
    if (alternates.size() > 1 || range || !nested.empty())
      fail(word.place, "a setting has one value");
    expect_listed(value_at(word), entry_at(key));
    const syntax::Word literal{'"' + value_at(word).text + '"', word.place};
    clauses_.push_back(
        {key.place, true,
         resolve({.left = key, .relation = {std::string(relation), key.place}, .right = literal})});
  }
}

void ParameterList::list(const syntax::Assignment& assignment, std::optional<Parent> parent) {
  const auto& [key, alternates] = assignment;
  if (const Entry* const known = find(key.text)) {
    const Place& first = known->values.front().place;
    fail(key.place,
         fmt::format("{} is already given{}", key.text, first.source ? " at " + first.text() : ""));
  }
  if (alternates.empty()) fail(key.place, fmt::format("{} has no values", key.text));
  if (entries_.size() == limits::kParameters)
    fail(key.place, fmt::format("there can be at most {} parameters", limits::kParameters));

  std::vector<Value> values;
  for (const syntax::Alternate& alternate : alternates) {
    const bool in_range = alternate.range.has_value();
    for (Value& value :
         in_range ? values_in_range(key, alternate) : std::vector{value_at(alternate.value)}) {
      const bool repeated = std::ranges::any_of(values, [&](const Value& each) {
        return each == value || (in_range && each.number == value.number);
      });
      // A number may be repeated, so that a range can follow its default: 16 | 4..64 times 2.
      if (repeated && !value.number)
        fail(value.place, fmt::format("{} is listed twice", quote(value.text)));
      if (values.size() == limits::kAlternates && !repeated) {
        fail(value.place,
             fmt::format("a parameter has at most {} alternates", limits::kAlternates));
      }
      if (!repeated) values.push_back(std::move(value));
    }
  }
  if (std::ranges::any_of(values, [](const Value& value) { return !value.number; })) {
    for (Value& value : values) value.number.reset();
  }

  const std::size_t index = entries_.size();
  entries_.push_back({key.text, values, parent});
  for (const syntax::Alternate& alternate : alternates) {
    const std::size_t value = std::ranges::find(values, value_at(alternate.value)) - values.begin();
    for (const syntax::Assignment& nested : alternate.nested) list(nested, Parent{index, value});
  }
}

const ParameterList::Entry* ParameterList::find(std::string_view name) const {
  const auto found = std::ranges::find(entries_, name, &Entry::name);
  return found == entries_.end() ? nullptr : &*found;
}

const ParameterList::Entry& ParameterList::entry_at(const syntax::Word& name) const {
  if (const Entry* const entry = find(name.text)) return *entry;
  std::vector<std::string> names(entries_.size());
  std::ranges::transform(entries_, names.begin(), &Entry::name);
  fail(name.place, fmt::format("there is no parameter {}", quote(name.text)),
       suggest(name.text, names));
}

/// `subject` is the parameter that the comparison is about. An unquoted word names a parameter if
/// there is one of that name, and is otherwise a value.
Operand ParameterList::operand_at(const syntax::Word& word, const Entry& subject) const {
  const Entry* const entry = find(word.text);
  Operand operand{.value = value_at(word)};
  if (entry != nullptr) operand.parameter = domain_of(entry - entries_.data());
  if (entry == nullptr && !has_numbers(subject)) {
    operand.value.number.reset();
    expect_listed(operand.value, subject);
  }
  const bool is_number = entry != nullptr ? has_numbers(*entry) : !!operand.value.number;
  if (is_number != has_numbers(subject)) {
    fail(word.place, fmt::format("{} is a {}, and {} is not", subject.name,
                                 is_number ? "word" : "number", quote(word.text)));
  }
  return operand;
}

Condition ParameterList::resolve(const syntax::Expression& expression) const {
  const auto& [connective, operands, left, relation, right] = expression;
  Condition condition{.connective = connective, .relation = relation.text};
  for (const syntax::Expression& operand : operands) condition.operands.push_back(resolve(operand));
  if (connective != syntax::Connective::none) return condition;

  const Entry& subject =
      entry_at(find(left.text) == nullptr && find(right.text) != nullptr ? right : left);
  if (!has_numbers(subject) && relation.text != "==" && relation.text != "!=")
    fail(relation.place, "words have no order", "write == or !=");
  condition.left = operand_at(left, subject);
  condition.right = operand_at(right, subject);
  return condition;
}

Outline ParameterList::outline() const {
  Outline outline{.clauses = clauses_};
  ModuleOutline& module = outline.modules.emplace_back();
  for (std::size_t i = 0; i < entries_.size(); ++i)
    module.parameters.push_back({domain_of(i), {{.values = entries_[i].values}}});
  return outline;
}

}  // namespace weft::designs
