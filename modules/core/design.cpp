#include <weft/core/design.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include <weft/core/error.hpp>

namespace weft {
namespace {

/// The text before the first separator, and after it.
std::pair<std::string_view, std::string_view> split(std::string_view text, char separator) {
  const std::size_t at = text.find(separator);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

/// The modules of a nested design are named `outer.inner`, so this takes the longest matching name.
ModuleDesign* owner_of(std::string_view path, std::vector<ModuleDesign>& modules) {
  ModuleDesign* owner = nullptr;
  for (ModuleDesign& module : modules) {
    if (!path.starts_with(module.name + '.')) continue;
    if (owner == nullptr || module.name.size() > owner->name.size()) owner = &module;
  }
  return owner;
}

void set_link(Link& link, std::string_view key, std::string_view value) {
  if (key == Link::kCapacity.name) {
    link.capacity = static_cast<std::size_t>(Link::kCapacity.parse(value));
  } else {
    Link::kKind.parse(value);
    link.fused = value == kFused && !link.feedback;
  }
}

}  // namespace

std::string Link::text() const {
  return channel == kOnlyChannel ? fmt::format("{} -> {}", from, to)
                                 : fmt::format("{}.{} -> {}", from, channel, to);
}

Design& Design::chain(const std::vector<std::string_view>& stops) {
  for (std::size_t i = 1; i < stops.size(); ++i) {
    const auto [from, channel] = split(stops[i - 1], '.');
    links.push_back({.from = std::string(from),
                     .channel = std::string(channel.empty() ? kOnlyChannel : channel),
                     .to = std::string(split(stops[i], '.').first)});
  }
  return *this;
}

Design& Design::feed_back(std::string_view from, std::string_view to, Feedback limits) {
  chain({from, to}).links.back().feedback = limits;
  return *this;
}

Design& Design::set(std::string_view setting) {
  const auto [path, value] = split(setting, '=');
  ModuleDesign* const module = owner_of(path, modules);
  const std::string_view key =
      module == nullptr ? split(path, '.').second : path.substr(module->name.size() + 1);
  if (key.empty() || value.empty()) {
    throw Error("'{}' is not of the form MODULE.PARAMETER=VALUE", setting);
  }
  if (module == nullptr) {
    throw Error("{} has no module '{}'; it has {}", name, split(path, '.').first,
                fmt::join(modules | std::views::transform(&ModuleDesign::name), ", "));
  }
  if (is_link_key(key)) {
    for (Link& link : links) {
      if (link.to == module->name) set_link(link, key, value);
    }
    return *this;
  }
  if (key == kKernel) {
    module->kernel = value;
    return *this;
  }
  std::string& current = module->settings[std::string(key)];
  if (!current.empty() && current != value) {
    const std::string nested = std::string(key) + '.';
    std::erase_if(module->settings, [&](const auto& old) { return old.first.starts_with(nested); });
  }
  current = value;
  return *this;
}

}  // namespace weft
