#include "tuner/exchange/design_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include <weft_designs/language/outline.hpp>

namespace weft::tuner {
namespace {

std::string flat(std::string name) {
  std::ranges::replace(name, '.', '_');
  return name;
}

}  // namespace

std::string design_file_of(const designs::Space& space, const Settings& settings,
                           std::span<const std::string> plug_ins) {
  const designs::Outline& outline = space.outline();
  std::map<std::size_t, std::string> parameters;  // by module
  for (const auto& [path, value] : settings) {
    if (path.find('.') == std::string::npos) continue;  // one of the run
    const auto [module, domain] = outline.parameter_at(path, {});
    parameters[module] += fmt::format("    {} = {}\n", domain.key, value);
  }

  std::string text;
  for (const std::string& plug_in : plug_ins) text += fmt::format("import \"{}\"\n\n", plug_in);
  text += fmt::format("design {} {{\n", space.name());
  for (std::size_t i = 0; i < outline.modules.size(); ++i) {
    const designs::ModuleOutline& module = outline.modules[i];
    text += fmt::format("  module {} = {}", flat(module.name), module.vocabulary->kernel());
    text += parameters.contains(i) ? fmt::format(" {{\n{}  }}\n", parameters[i]) : "\n";
  }
  text += '\n';
  for (const Link& link : outline.links) {
    const bool is_an_end = link.to.starts_with(std::string(kOutput) + '.');
    text += fmt::format("  {}{} -> {}\n", flat(link.from),
                        link.channel == kOnlyChannel ? "" : '.' + link.channel,
                        is_an_end ? link.to : flat(link.to));
  }
  return text + "}\n";
}

}  // namespace weft::tuner
