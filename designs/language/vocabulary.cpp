#include <weft_designs/language/vocabulary.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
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

void expect_same_signature(const NamedKernel& first, const NamedKernel& other) {
  const auto expect = [&](bool same, std::string_view what) {
    if (same) return;
    fail(other.name.place, fmt::format("{} cannot take the place of {}: they differ in their {}",
                                       quote(other.name.text), quote(first.name.text), what));
  };
  const auto default_variant = [](const NamedKernel& kernel) {
    return kernel.entry.variants.empty() ? "" : kernel.entry.variants.front().name;
  };
  expect(first.entry.input_type == other.entry.input_type, "input");
  expect(first.entry.channels == other.entry.channels, "outputs");
  expect(first.entry.columns == other.entry.columns, "columns");
  expect(default_variant(first) == default_variant(other), "first variant");
}

/// A variant that all the kernels have gets the parameters and the exclusions of each.
ParameterTable table_of(std::span<const NamedKernel> kernels) {
  const NamedKernel& first = kernels.front();
  std::vector<Variant> variants = first.entry.variants;
  for (const NamedKernel& other : kernels.subspan(1)) {
    expect_same_signature(first, other);
    std::erase_if(variants, [&](const Variant& variant) {
      return std::ranges::count(other.entry.variants, variant.name, &Variant::name) == 0;
    });
    for (Variant& variant : variants) {
      const Variant& same = *std::ranges::find(other.entry.variants, variant.name, &Variant::name);
      std::ranges::copy(same.parameters, std::back_inserter(variant.parameters));
      std::ranges::copy(same.exclusions, std::back_inserter(variant.exclusions));
    }
  }
  return reported_at(first.name.place, [&] { return ParameterTable(first.name.text, variants); });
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

Vocabulary::Vocabulary(std::span<const NamedKernel> kernels)
    : ParameterTable(table_of(kernels)),
      input_type_(kernels.front().entry.input_type),
      channels_(kernels.front().entry.channels),
      columns_(kernels.front().entry.columns),
      sizes_known_(
          std::ranges::any_of(kernels, [](const auto& each) { return each.entry.sizes_known; })) {
  if (kernels.size() > 1) add_choice(kernels);
}

void Vocabulary::add_choice(std::span<const NamedKernel> kernels) {
  Domain choice{.key = std::string(kKernel)};
  for (const auto& [name, entry] : kernels) {
    choices_.emplace_back(name.text, entry.variants);
    choice.words.push_back(name.text);
  }
  for (Domain& domain : domains_) {
    for (const ParameterTable& table : choices_) {
      if (std::ranges::count(table.keys(), domain.key) > 0)
        domain.kernels.push_back(table.kernel());
    }
    if (domain.kernels.size() == kernels.size()) domain.kernels.clear();
  }
  choice.defaults = choice.words;
  domains_.push_back(std::move(choice));
}

void Vocabulary::check_in_each_kernel(std::string_view key, const Value& value,
                                      const Settings& under) const {
  const auto chosen = under.find(kKernel);
  for (const ParameterTable& table : choices_) {
    if (chosen != under.end() && chosen->second != table.kernel()) continue;
    if (std::ranges::count(table.keys(), key) == 0) continue;
    try {
      table.domain(key).check(value.text);
    } catch (const Error& error) {
      fail(value.place, printable(fmt::format("in {}, {}", table.kernel(), error.what())));
    }
  }
}

Domain Vocabulary::domain_at(std::string_view key, const Place& place) const {
  return reported_at(place, [&] { return domain(key); });
}

}  // namespace weft::designs
