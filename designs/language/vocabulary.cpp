#include <weft_designs/language/vocabulary.hpp>

#include <fmt/format.h>

#include <utility>

#include <weft_designs/language/text.hpp>

#include <weft/core/text.hpp>

namespace weft::designs {
namespace {

/// Returns what `action` returns. If it throws an Error, that is thrown again at `place`.
auto reported_at(const Place& place, const auto& action) {
  try {
    return action();
  } catch (const UnknownWordError& error) {
    fail(place, printable(error.fault), suggest(error.word, error.valid_words));
  } catch (const Error& error) {
    fail(place, printable(error.what()));
  }
}

}  // namespace

Value Value::of(double number, const Place& place) {
  number += 0.0;  // turns -0 into 0
  return {fmt::to_string(number), number, place};
}

Value value_in(const Domain& domain, std::string_view text, const Place& place) {
  if (domain.key == kLink && !nearest(text, {std::string(Feedback::kName)}).empty()) {
    fail(place, fmt::format("link cannot be {} here", quote(text)),
         "mark a feedback link in its chain, as in a.more -> a { link = feedback }");
  }
  reported_at(place, [&] { domain.check(text); });
  if (!domain.words.empty()) return {std::string(text), std::nullopt, place};
  return Value::of(to_number(text).value_or(0), place);
}

Vocabulary::Vocabulary(std::string name, const KernelEntry& entry)
    : ParameterTable(std::move(name), entry.variants),
      input_type_(entry.input_type),
      channels_(entry.channels),
      columns_(entry.columns),
      sizes_known_(entry.sizes_known) {}

Domain Vocabulary::domain_at(std::string_view key, const Place& place) const {
  return reported_at(place, [&] { return domain(key); });
}

}  // namespace weft::designs
