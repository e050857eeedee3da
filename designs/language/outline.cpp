#include <weft_designs/language/outline.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <weft_designs/language/text.hpp>

namespace weft::designs {

const ParameterOutline* ModuleOutline::find(std::string_view key) const {
  const auto found =
      std::ranges::find_if(parameters, [&](const auto& each) { return each.domain.key == key; });
  return found == parameters.end() ? nullptr : &*found;
}

void ModuleOutline::replace(ParameterOutline parameter) {
  if (const ParameterOutline* old = find(parameter.domain.key)) {
    parameters[old - parameters.data()] = std::move(parameter);
  } else {
    parameters.push_back(std::move(parameter));
  }
}

std::size_t ModuleOutline::inherit() {
  std::size_t alternates = 0;
  for (ParameterOutline& parameter : parameters) {
    parameter.origin = ParameterOutline::Origin::inherited;
    for (const Listing& listing : parameter.listings) alternates += listing.values.size();
  }
  return alternates;
}

std::pair<std::size_t, Domain> Outline::parameter_at(std::string_view path,
                                                     const Place& where) const {
  const auto dots = [](std::string_view text) { return std::ranges::count(text, '.'); };
  std::vector<std::string> paths;
  for (const auto naming : {&ModuleOutline::name, &ModuleOutline::alias}) {
    for (std::size_t i = 0; i < modules.size(); ++i) {
      const std::string& module = modules[i].*naming;
      if (module.empty() || !path.starts_with(module + '.')) continue;
      return {i, modules[i].vocabulary->domain_at(path.substr(module.size() + 1), where)};
    }
  }
  // Compare as many words of the path as the modules' names have.
  std::string_view wanted = path.substr(0, path.find('.'));
  for (const ModuleOutline& module : modules) {
    paths.push_back(module.name);
    if (!module.name.starts_with(std::string(wanted) + '.') || dots(wanted) + 1 >= dots(path))
      continue;
    wanted = path.substr(0, path.find('.', wanted.size() + 1));
  }
  fail(where, fmt::format("{} has no module {}", name, quote(wanted)), suggest(wanted, paths));
}

bool Outline::derives_from(const Outline& other) const {
  return base && (base.get() == &other || base->derives_from(other));
}

std::size_t Outline::entry() const {
  const std::string& first = std::ranges::find(links, kInput, &Link::from)->to;
  return std::ranges::find(modules, first, &ModuleOutline::name) - modules.begin();
}

}  // namespace weft::designs
