#include <weft_designs/language/alternates.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <weft_designs/language/text.hpp>

#include <weft/core/text.hpp>

namespace weft::designs {
namespace {

double number_at(const syntax::Word& word) {
  const std::optional<double> number = to_number(word.text);
  if (!number)
    fail(word.place, fmt::format("{} is too large or too small a number", quote(word.text)));
  return *number;
}

[[noreturn]] void fail_too_many(const Place& place) {
  fail(place, fmt::format("a parameter has at most {} alternates", limits::kAlternates));
}

std::vector<Value> values_of(const syntax::Alternate& alternate, const Domain& domain) {
  const Place& place = alternate.value.place;
  std::vector<Value> values{value_in(domain, alternate.value.text, place)};
  if (!alternate.range) return values;

  const auto& [last_word, stride_word, geometric] = *alternate.range;
  const double first = *values.front().number;
  const double last = number_at(last_word);
  const double stride = stride_word ? number_at(*stride_word) : 1;
  if (last < first) fail(last_word.place, "a range runs upwards, from its least value");
  if (stride <= (geometric ? 1 : 0)) {
    fail(stride_word->place, geometric ? "the factor must be above 1" : "the step must be above 0");
  }
  if (geometric && first <= 0) fail(place, "a geometric range must start above 0");
  for (double steps = 1;; ++steps) {
    // Decimal fractions are inexact. Rounding to 15 digits makes 0.1..0.3 step 0.1 end at 0.3.
    const double exact = geometric ? first * std::pow(stride, steps) : first + steps * stride;
    const std::string text = fmt::format("{:.15g}", exact);
    if (to_number(text).value_or(exact) > last) return values;
    if (values.size() == limits::kAlternates) fail_too_many(place);
    values.push_back(value_in(domain, text, place));
  }
}

/// Within `geometric(...)`, `ratio` is short for `binning.ratio`.
Domain nested_domain(const Vocabulary& vocabulary, const Domain& outer, const syntax::Word& key) {
  const std::string prefix = outer.key + '.';
  std::vector<std::string> own;
  for (const std::string& each : vocabulary.keys()) {
    if (each.starts_with(prefix)) own.push_back(each.substr(prefix.size()));
  }
  if (std::ranges::count(own, key.text) > 0) return vocabulary.domain(prefix + key.text);
  if (!nearest(key.text, own).empty()) {
    fail(key.place, fmt::format("{} has no parameter {}", outer.key, quote(key.text)),
         suggest(key.text, own));
  }
  return vocabulary.domain_at(key.text, key.place);
}

bool can_both_apply(const Settings& a, const Settings& b) {
  return std::ranges::all_of(a, [&](const auto& setting) {
    const auto other = b.find(setting.first);
    return other == b.end() || other->second == setting.second;
  });
}

void add(ModuleOutline& module, const Domain& domain, Listing listing, const Place& place) {
  const ParameterOutline* old = module.find(domain.key);
  const bool joins = old != nullptr && old->origin == ParameterOutline::Origin::written;
  ParameterOutline parameter = joins ? *old : ParameterOutline{domain};
  for (const Listing& other : parameter.listings) {
    if (!can_both_apply(other.under, listing.under)) continue;
    fail(place, fmt::format("{}.{} is already given at {}", module.name, domain.key,
                            other.values.front().place.text()));
  }
  parameter.listings.push_back(std::move(listing));
  module.replace(std::move(parameter));
}

void list_under(const Settings& under, ModuleOutline& module, const Domain& domain,
                const syntax::Assignment& assignment, Budget& parts) {
  Listing listing{under};
  std::set<std::string> seen;
  for (const syntax::Alternate& alternate : assignment.alternates) {
    for (const Value& value : values_of(alternate, domain)) {
      parts.at(value.place).spend(1);
      module.vocabulary->check_in_each_kernel(domain.key, value, under);
      // A number may be repeated, so that a range can follow its default: 16 | 4..64 times 2.
      if (seen.insert(value.text).second) {
        listing.values.push_back(value);
      } else if (!value.number) {
        fail(value.place, fmt::format("{} is listed twice", quote(value.text)));
      }
      if (seen.size() > limits::kAlternates) fail_too_many(value.place);
    }
  }
  add(module, domain, std::move(listing), assignment.key.place);

  for (const syntax::Alternate& alternate : assignment.alternates) {
    Settings deeper = under;
    deeper[domain.key] = alternate.value.text;
    for (const syntax::Assignment& nested : alternate.nested) {
      list_under(deeper, module, nested_domain(*module.vocabulary, domain, nested.key), nested,
                 parts);
    }
  }
}

}  // namespace

std::vector<Value> expand(const syntax::Alternate& alternate, const Domain& domain) {
  return values_of(alternate, domain);
}

void list_alternates(ModuleOutline& module, const Domain& domain,
                     const syntax::Assignment& assignment, Budget& parts) {
  list_under({}, module, domain, assignment, parts);
  if (module.parameters.size() > limits::kParameters) {
    fail(assignment.key.place,
         fmt::format("a design has at most {} parameters", limits::kParameters));
  }
}

}  // namespace weft::designs
