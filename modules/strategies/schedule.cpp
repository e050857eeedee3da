#include <weft/core/text.hpp>
#include <weft/strategies/schedule.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <type_traits>

#include <weft/core/error.hpp>

namespace weft {
namespace {

/// Calls `visit(name, alternate)` for each kind of strategy.
template <class S, class Visit>
void for_each_kind(S& schedule, Visit visit) {
  visit("binning", schedule.binning);
  visit("balancing", schedule.balancing);
  visit("compaction", schedule.compaction);
}

std::optional<std::string> take(Settings& settings, std::string_view key) {
  auto node = settings.extract(std::string(key));
  if (!node) return std::nullopt;
  return std::move(node.mapped());
}

template <class Kind>
Kind alternate_named(std::string_view kind, std::string_view name) {
  const std::vector<Kind> all = alternates<Kind>();
  std::vector<std::string_view> names(all.size());
  std::ranges::transform(all, names.begin(), name_of<Kind>);
  return all[place_among(names, name, kind)];
}

const Variant& variant_named(std::span<const Variant> variants, std::string_view name) {
  for (const Variant& variant : variants) {
    if (name.empty() || variant.name == name) return variant;
  }
  std::vector<std::string_view> names(variants.size());
  std::ranges::transform(variants, names.begin(), &Variant::name);
  throw Error("variant cannot be '{}'; it can be {}", name, fmt::join(names, ", "));
}

std::vector<const Variant*> variants_used(const Schedule& schedule,
                                          std::span<const Variant> variants) {
  std::vector<const Variant*> used{&variant_named(variants, schedule.variant)};
  for (const auto& [cost, name] : schedule.variant_from) {
    used.push_back(&variant_named(variants, name));
  }
  return used;
}

/// Null as long as one of the variants in use can follow the setting.
const Exclusion* exclusion_of(std::string_view parameter, std::string_view value,
                              const std::vector<const Variant*>& used) {
  const auto applies = [&](const Exclusion& exclusion) {
    return exclusion.parameter == parameter && exclusion.value == value;
  };
  for (const Variant* variant : used) {
    if (std::ranges::none_of(variant->exclusions, applies)) return nullptr;
  }
  return &*std::ranges::find_if(used.front()->exclusions, applies);
}

template <class Kind>
Kind first_allowed(std::string_view kind, const std::vector<const Variant*>& used) {
  for (const Kind& alternate : alternates<Kind>()) {
    if (exclusion_of(kind, name_of(alternate), used) == nullptr) return alternate;
  }
  throw Error("{} can run with no {}", used.front()->name, kind);
}

}  // namespace

Device device_named(std::string_view name) {
  return static_cast<Device>(place_among(kDeviceNames, name, kDevice));
}

Schedule Schedule::parse(const Settings& settings, std::span<const Variant> variants) {
  Schedule schedule;
  if (variants.empty()) {
    if (settings.empty()) return schedule;
    throw Error("a plain step has no parameter '{}'", settings.begin()->first);
  }
  Settings unread = settings;
  schedule.variant = take(unread, "variant").value_or(std::string(variants.front().name));
  for (const auto& [key, value] : settings) {
    if (!key.starts_with(kVariantFrom)) continue;
    const double cost = kVariantThreshold.parse(std::string_view(key).substr(kVariantFrom.size()));
    schedule.variant_from[static_cast<std::uint64_t>(cost)] = value;
    unread.erase(key);
  }
  const std::vector<const Variant*> used = variants_used(schedule, variants);
  for_each_kind(schedule, [&]<class Kind>(std::string_view kind, Kind& alternate) {
    const auto name = take(unread, kind);
    alternate = name ? alternate_named<Kind>(kind, *name) : first_allowed<Kind>(kind, used);
    for_each_parameter(alternate, [&]<class T>(const Parameter& parameter, T& field) {
      const auto text = take(unread, fmt::format("{}.{}", kind, parameter.name));
      if (text) field = static_cast<T>(parameter.parse(*text));
    });
  });
  if (const auto text = take(unread, kGrain.name)) {
    schedule.grain = static_cast<std::uint64_t>(kGrain.parse(*text));
  }
  if (const auto text = take(unread, kDevice)) schedule.device = device_named(*text);
  if (const auto text = take(unread, kBlock.name)) {
    schedule.block = static_cast<unsigned>(kBlock.parse(*text));
  }
  for (const Variant* variant : used) {
    for (const Parameter& parameter : variant->parameters) {
      const auto text = take(unread, parameter.name);
      if (!text) continue;
      const double value = parameter.parse(*text);
      if (parameter.choices.empty()) {
        schedule.parameters.emplace(parameter.name, value);
      } else {
        schedule.choices.emplace(parameter.name, *text);
      }
    }
  }
  if (!unread.empty()) {
    throw Error("there is no parameter '{}' under these alternates", unread.begin()->first);
  }
  for (const auto& [key, value] : settings) {
    if (const Exclusion* exclusion = exclusion_of(key, value, used)) {
      throw Error("{} cannot run with {}={}: {}", used.front()->name, key, value,
                  exclusion->reason);
    }
  }
  return schedule;
}

Settings Schedule::settings() const {
  Settings result = choices;
  if (!variant.empty()) result["variant"] = variant;
  for (const auto& [cost, name] : variant_from) {
    result[fmt::format("{}{}", kVariantFrom, cost)] = name;
  }
  for_each_kind(*this, [&](const std::string& kind, auto alternate) {
    result[kind] = name_of(alternate);
    for_each_parameter(alternate, [&](const Parameter& parameter, auto value) {
      result[fmt::format("{}.{}", kind, parameter.name)] = fmt::to_string(value);
    });
  });
  if (grain) result[std::string(kGrain.name)] = fmt::to_string(*grain);
  if (device != Device::cpu) result[std::string(kDevice)] = name_of(device);
  if (block) result[std::string(kBlock.name)] = fmt::to_string(*block);
  for (const auto& [name, value] : parameters) result[name] = fmt::to_string(value);
  return result;
}

void Schedule::check(std::span<const Variant> variants) const {
  if (block) kBlock.check(*block);
  for (const Variant* used : variants_used(*this, variants)) {
    for (const Parameter& parameter : used->parameters) {
      parameter.check(value_or(parameter, parameter.least));
      choice_or(parameter, 0);
    }
  }
  for_each_kind(*this, [](std::string_view /*kind*/, auto alternate) {
    for_each_parameter(alternate, [](const Parameter& parameter, auto value) {
      parameter.check(static_cast<double>(value));
    });
  });
}

}  // namespace weft
