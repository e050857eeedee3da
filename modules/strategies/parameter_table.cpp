#include <weft/strategies/parameter_table.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include <weft/core/design.hpp>
#include <weft/core/text.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft {
namespace {

ParameterDomain domain_of_words(std::string_view key, const std::vector<std::string>& words) {
  return {.key = std::string(key), .words = words, .defaults = words};
}

ParameterDomain domain_of_numbers(const Parameter& parameter) {
  return {.key = std::string(parameter.name), .bounds = {parameter}};
}

ParameterDomain only_under_queue(ParameterDomain domain) {
  domain.under = kLink;
  domain.alternate = kQueue;
  return domain;
}

}  // namespace

UnknownWordError::UnknownWordError(std::string message, std::string_view given,
                                   std::vector<std::string> choices)
    : Error("{}; it can be {}", message, fmt::join(choices, ", ")),
      fault(std::move(message)),
      word(given),
      valid_words(std::move(choices)) {}

bool ParameterDomain::picks_variant() const {
  return key == kVariant || key.starts_with(kVariantFrom);
}

bool ParameterDomain::is_always_accepted(std::string_view value) const {
  return under == kLink && value == binning::None::kName;
}

void ParameterDomain::check(std::string_view text) const {
  if (!words.empty()) {
    if (std::ranges::count(words, text) > 0) return;
    throw UnknownWordError(fmt::format("{} cannot be '{:.100}'", key, text), text, words);
  }
  const std::optional<double> number = to_number(text);
  for (const Parameter& parameter : bounds) {
    if (number && parameter.admits(*number)) return;
  }
  Parameter first = bounds.front();
  first.name = key;
  first.parse(text);  // throws, with the bounds
}

std::string ParameterDomain::why_absent(std::string_view module) const {
  const std::string path = module.empty() ? key : fmt::format("{}.{}", module, key);
  if (!kernels.empty()) {
    return fmt::format("{} exists only under kernel = {}", path, fmt::join(kernels, " | "));
  }
  if (under.empty() && variants.empty()) {
    return fmt::format("{} is nested under an alternate that is never chosen", path);
  }
  if (under == kLink && !is_nested()) {
    return fmt::format("{} is the consumer of a fused link, and so has no {} of its own",
                       module.empty() ? "the module" : module, key);
  }
  return under.empty()
             ? fmt::format("{} exists only under variant = {}", path, fmt::join(variants, " | "))
             : fmt::format("{} exists only under {} = {}", path, under, alternate);
}

const Exclusion* exclusion_in(const Variant& variant, std::string_view key,
                              std::string_view value) {
  const auto found = std::ranges::find_if(variant.exclusions, [&](const Exclusion& exclusion) {
    return exclusion.parameter == key && exclusion.value == value;
  });
  return found == variant.exclusions.end() ? nullptr : &*found;
}

ParameterTable::ParameterTable(std::string kernel, std::span<const Variant> variants)
    : kernel_(std::move(kernel)), variants_(variants.begin(), variants.end()) {
  if (!variants_.empty()) {
    add_variants();
    add_strategies<Binning>("binning", true);
    add_strategies<Balancing>("balancing", true);
    add_strategies<Compaction>("compaction", false);
    domains_.push_back(only_under_queue(domain_of_numbers(Schedule::kGrain)));
    domains_.push_back(domain_of_words(kDevice, {kDeviceNames.begin(), kDeviceNames.end()}));
    domains_.push_back(domain_of_numbers(Schedule::kBlock));
  }
  domains_.push_back(domain_of_words(kLink, Link::kKind.words()));
  domains_.push_back(only_under_queue(domain_of_numbers(Link::kCapacity)));
  domains_.back().defaults = {fmt::to_string(Link{}.capacity)};
  check_own_names();
}

void ParameterTable::check_own_names() const {
  for (const Variant& variant : variants_) {
    for (const Parameter& own : variant.parameters) {
      if (own.name != kVariant && own.name != kKernel &&
          std::ranges::count(domains_, own.name, &ParameterDomain::key) == 1) {
        continue;
      }
      throw Error("{} cannot have its own parameter '{}': every module has one of that name",
                  kernel_, own.name);
    }
  }
}

void ParameterTable::add_variants() {
  std::vector<std::string> names;
  names.reserve(variants_.size());
  for (const Variant& variant : variants_) names.emplace_back(variant.name);
  domains_.push_back(domain_of_words(kVariant, names));
  for (const Variant& variant : variants_) {
    for (const Parameter& parameter : variant.parameters) {
      const auto known = std::ranges::find(domains_, parameter.name, &ParameterDomain::key);
      ParameterDomain& domain = known == domains_.end() ? domains_.emplace_back() : *known;
      domain.key = parameter.name;
      for (const std::string& word : parameter.words()) {
        if (std::ranges::count(domain.words, word) == 0) domain.words.push_back(word);
      }
      domain.bounds.push_back(parameter);
      domain.variants.emplace_back(variant.name);
    }
  }
}

template <class Kind>
void ParameterTable::add_strategies(const std::string& kind, bool needs_queue) {
  std::vector<std::string> names;
  std::vector<ParameterDomain> nested;
  for (Kind& alternate : alternates<Kind>()) {
    names.emplace_back(name_of(alternate));
    for_each_parameter(alternate, [&](const Parameter& parameter, auto value) {
      nested.push_back({.key = fmt::format("{}.{}", kind, parameter.name),
                        .bounds = {parameter},
                        .defaults = {fmt::to_string(static_cast<double>(value))},
                        .under = kind,
                        .alternate = names.back()});
    });
  }
  const ParameterDomain outer = domain_of_words(kind, names);
  domains_.push_back(needs_queue ? only_under_queue(outer) : outer);
  domains_.insert(domains_.end(), nested.begin(), nested.end());
}

std::vector<std::string> ParameterTable::keys() const {
  std::vector<std::string> result;
  result.reserve(domains_.size());
  for (const ParameterDomain& each : domains_) result.push_back(each.key);
  return result;
}

ParameterDomain ParameterTable::domain(std::string_view key) const {
  const auto known = std::ranges::find(domains_, key, &ParameterDomain::key);
  if (known != domains_.end()) return *known;
  if (variants_.empty() || !key.starts_with(kVariantFrom)) {
    throw UnknownWordError(fmt::format("{} {}has no parameter '{:.100}'", kernel_,
                                       variants_.empty() ? "is a plain step, and " : "", key),
                           key, keys());
  }
  const auto cost =
      static_cast<std::uint64_t>(kVariantThreshold.parse(key.substr(kVariantFrom.size())));
  return {.key = fmt::format("{}{}", kVariantFrom, cost), .words = domain(kVariant).words};
}

void ParameterTable::check(const Settings& settings) const {
  for (const auto& [key, value] : settings) domain(key).check(value);
  for (const auto& [key, value] : settings) {
    const ParameterDomain given = domain(key);
    if (!exists(given, settings) && !given.is_always_accepted(value)) {
      throw Error("{}", given.why_absent(""));
    }
    const std::vector<const Variant*> used = variants_in_use(settings);
    if (is_excluded(key, value, settings)) {
      throw Error("{}", why_excluded(*used.front(), *exclusion_in(*used.front(), key, value)));
    }
    for (const Variant* variant : used) {
      const auto own = std::ranges::find(variant->parameters, key, &Parameter::name);
      if (own != variant->parameters.end()) own->parse(value);  // its bounds may be narrower
    }
  }
}

std::string ParameterTable::value_of(std::string_view key, const Settings& settings) const {
  if (const auto given = settings.find(key); given != settings.end()) return given->second;
  for (const std::string& value : domain(key).defaults) {
    if (!is_excluded(key, value, settings)) return value;
  }
  throw Error("{} can run with no {}", variants_in_use(settings).front()->name, key);
}

std::vector<const Variant*> ParameterTable::variants_in_use(const Settings& settings) const {
  std::vector<const Variant*> used;
  if (!variants_.empty() && !settings.contains(kVariant)) used.push_back(&variants_.front());
  for (const auto& [key, value] : settings) {
    if (key != kVariant && !key.starts_with(kVariantFrom)) continue;
    const auto variant = std::ranges::find(variants_, value, &Variant::name);
    if (variant != variants_.end()) used.push_back(&*variant);
  }
  return used;
}

std::string ParameterTable::why_excluded(const Variant& variant, const Exclusion& exclusion) const {
  return fmt::format("{}'s {} cannot run with {} = {}: {}", kernel_, variant.name,
                     exclusion.parameter, exclusion.value, exclusion.reason);
}

bool ParameterTable::exists(const ParameterDomain& domain, const Settings& settings) const {
  const auto has_it = [&](const Variant* variant) {
    return std::ranges::count(domain.variants, variant->name) > 0;
  };
  if (!domain.variants.empty() && std::ranges::none_of(variants_in_use(settings), has_it)) {
    return false;
  }
  return domain.under.empty() || (value_of(domain.under, settings) == domain.alternate &&
                                  exists(this->domain(domain.under), settings));
}

bool ParameterTable::is_excluded(std::string_view key, std::string_view value,
                                 const Settings& settings) const {
  const std::vector<const Variant*> used = variants_in_use(settings);
  return !used.empty() && std::ranges::all_of(used, [&](const Variant* variant) {
    return exclusion_in(*variant, key, value) != nullptr;
  });
}

}  // namespace weft
