#include <weft_designs/language/vocabulary.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include <weft_designs/language/text.hpp>

#include <weft/core/text.hpp>

namespace weft::designs {
namespace {

Domain of_words(std::string_view key, std::vector<std::string> words) {
  Domain domain{.key = std::string(key), .words = std::move(words)};
  for (const std::string& word : domain.words) domain.fallbacks.push_back({word});
  return domain;
}

}  // namespace

Value Value::of(double number, const Place& place) {
  number += 0.0;  // turns -0 into 0
  return {fmt::to_string(number), number, place};
}

Value Domain::value(std::string_view text, const Place& place) const {
  if (!words.empty()) {
    if (std::ranges::count(words, text) > 0) return {std::string(text), std::nullopt, place};
    if (key == kLink && nearest(text, {std::string(Feedback::kName)}) == Feedback::kName) {
      fail(place, fmt::format("link cannot be {} here", quote(text)),
           "mark a feedback link in its chain, as in a.more -> a { link = feedback }");
    }
    fail(place, fmt::format("{} cannot be {}", key, quote(text)), suggest(text, words));
  }
  const std::optional<double> number = to_number(text);
  for (const Parameter& parameter : bounds) {
    if (number && parameter.admits(*number)) return Value::of(*number, place);
  }
  const Parameter& first = bounds.front();
  fail(place, fmt::format("{} must be a {}number from {} to {}, not {}", key,
                          first.whole ? "whole " : "", first.least, first.most, quote(text)));
}

Vocabulary::Vocabulary(std::string kernel, const KernelEntry& entry)
    : kernel_(std::move(kernel)),

      channels_(entry.channels),
      variants_(entry.variants) {
  if (!variants_.empty()) {
    add_variants();
    add_strategies<Binning>("binning", true);
    add_strategies<Balancing>("balancing", true);
    add_strategies<Compaction>("compaction", false);
    domains_.push_back({.key = std::string(Schedule::kGrain.name),
                        .bounds = {Schedule::kGrain},
                        .under = std::string(kLink),
                        .alternate = std::string(kQueue)});
    domains_.push_back(of_words(kDevice, {kDeviceNames.begin(), kDeviceNames.end()}));
    domains_.push_back({.key = std::string(Schedule::kBlock.name), .bounds = {Schedule::kBlock}});
  }
  domains_.push_back(of_words(kLink, {std::string(kQueue), std::string(kFused)}));
  domains_.push_back({.key = std::string(Link::kCapacity.name),
                      .bounds = {Link::kCapacity},
                      .fallbacks = {Value::of(static_cast<double>(Link{}.capacity))},
                      .under = std::string(kLink),
                      .alternate = std::string(kQueue)});
}

void Vocabulary::add_variants() {
  std::vector<std::string> names;
  names.reserve(variants_.size());
  for (const Variant& variant : variants_) names.emplace_back(variant.name);
  domains_.push_back(of_words(kVariant, names));
  for (const Variant& variant : variants_) {
    for (const Parameter& parameter : variant.parameters) {
      const auto known = std::ranges::find(domains_, parameter.name, &Domain::key);
      Domain& domain = known == domains_.end() ? domains_.emplace_back() : *known;
      domain.key = parameter.name;
      domain.words = parameter.words();
      domain.bounds.push_back(parameter);
      domain.variants.emplace_back(variant.name);
    }
  }
}

template <class Kind>
void Vocabulary::add_strategies(const std::string& kind, bool needs_queue) {
  std::vector<std::string> names;
  std::vector<Domain> nested;
  for (Kind& alternate : alternates<Kind>()) {
    names.emplace_back(name_of(alternate));
    for_each_parameter(alternate, [&](const Parameter& parameter, auto value) {
      nested.push_back({.key = fmt::format("{}.{}", kind, parameter.name),
                        .bounds = {parameter},
                        .fallbacks = {Value::of(static_cast<double>(value))},
                        .under = kind,
                        .alternate = names.back()});
    });
  }
  Domain& domain = domains_.emplace_back(of_words(kind, names));
  if (needs_queue) {
    domain.under = kLink;
    domain.alternate = kQueue;
  }
  domains_.insert(domains_.end(), nested.begin(), nested.end());
}

Domain Vocabulary::domain(std::string_view key, const Place& place) const {
  if (const auto known = std::ranges::find(domains_, key, &Domain::key); known != domains_.end()) {
    return *known;
  }
  if (variants_.empty() && nearest(key, keys()).empty()) {
    fail(place, fmt::format("{} is a plain step, and has no parameter {}", kernel_, quote(key)));
  }
  if (variants_.empty() || !key.starts_with(kVariantFrom)) {
    fail(place, fmt::format("{} has no parameter {}", kernel_, quote(key)), suggest(key, keys()));
  }
  const Domain cost{.key = "the cost that a variant starts from", .bounds = {kVariantThreshold}};
  const Value from = cost.value(key.substr(kVariantFrom.size()), place);
  return {.key = std::string(kVariantFrom) + from.text, .words = domain(kVariant).words};
}

std::vector<std::string> Vocabulary::keys() const {
  std::vector<std::string> result;
  result.reserve(domains_.size());
  for (const Domain& domain : domains_) result.push_back(domain.key);
  return result;
}

}  // namespace weft::designs
