#include <weft/core/text.hpp>
#include <weft/strategies/schedule.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <type_traits>

#include <weft/core/design.hpp>
#include <weft/core/error.hpp>
#include <weft/strategies/parameter_table.hpp>

namespace weft {
namespace {

/// Calls `visit(name, alternate)` for each kind of strategy.
template <class S, class Visit>
void for_each_kind(S& schedule, Visit visit) {
  visit("binning", schedule.binning);
  visit("balancing", schedule.balancing);
  visit("compaction", schedule.compaction);
}

/// Nullopt if the parameter is not set.
std::optional<double> number_in(const Settings& settings, std::string_view key) {
  const auto found = settings.find(key);
  return found == settings.end() ? std::nullopt : to_number(found->second);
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

void read_variants(const Settings& settings, const ParameterTable& table, Schedule& schedule) {
  const std::vector<const Variant*> used = table.variants_in_use(settings);
  schedule.variant = used.front()->name;
  for (const auto& [key, value] : settings) {
    if (!key.starts_with(kVariantFrom)) continue;
    const double cost = kVariantThreshold.parse(std::string_view(key).substr(kVariantFrom.size()));
    schedule.variant_from[static_cast<std::uint64_t>(cost)] = value;
  }
  for (const Variant* variant : used) {
    for (const Parameter& parameter : variant->parameters) {
      const auto given = settings.find(parameter.name);
      if (given == settings.end()) continue;
      if (parameter.choices.empty()) {
        schedule.parameters.emplace(parameter.name, parameter.parse(given->second));
      } else {
        schedule.choices.insert(*given);
      }
    }
  }
}

}  // namespace

Device device_named(std::string_view name) {
  return static_cast<Device>(place_among(kDeviceNames, name, kDevice));
}

Schedule Schedule::parse(const Settings& settings, std::span<const Variant> variants,
                         bool fused_input) {
  for (const auto& [key, value] : settings) {
    if (is_link_key(key)) throw Error("{} is a setting of a link, and not of a kernel", key);
  }
  const ParameterTable table("the kernel", variants);
  Settings with_link = settings;
  with_link.emplace(kLink, fused_input ? kFused : kQueue);
  table.check(with_link);

  Schedule schedule;
  if (variants.empty()) return schedule;
  read_variants(settings, table, schedule);
  for_each_kind(schedule, [&]<class Kind>(std::string_view kind, Kind& alternate) {
    alternate = alternate_named<Kind>(kind, table.value_of(kind, settings));
    for_each_parameter(alternate, [&]<class T>(const Parameter& parameter, T& field) {
      const auto number = number_in(settings, fmt::format("{}.{}", kind, parameter.name));
      if (number) field = static_cast<T>(*number);
    });
  });
  schedule.device = device_named(table.value_of(kDevice, settings));
  if (const auto number = number_in(settings, kGrain.name)) {
    schedule.grain = static_cast<std::uint64_t>(*number);
  }
  if (const auto number = number_in(settings, kBlock.name)) {
    schedule.block = static_cast<unsigned>(*number);
  }
  if (fused_input) {
    schedule.fused = true;
    schedule.binning = binning::None{};
    schedule.grain = static_cast<std::uint64_t>(kGrain.most);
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
