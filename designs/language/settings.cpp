#include <weft_designs/language/settings.hpp>

#include <fmt/core.h>

#include <functional>
#include <sstream>

#include <weft_designs/language/text.hpp>

namespace weft::designs {
namespace {

void pin(ModuleOutline& module, const Domain& domain, std::string_view text) {
  module.replace(
      {domain, {{.values = {value_in(domain, text)}}}, ParameterOutline::Origin::pinned});
  if (!domain.is_nested()) return;
  const ParameterOutline* outer = module.find(domain.under);
  if (outer == nullptr || outer->origin != ParameterOutline::Origin::pinned) {
    pin(module, module.vocabulary->domain(domain.under), domain.alternate);
  }
}

void for_each_setting(
    const Outline& outline, const std::vector<std::string>& settings,
    const std::function<void(std::size_t, const Domain&, std::string_view)>& visit) {
  for (const std::string& line : settings) {
    std::istringstream words(line);
    for (std::string setting; words >> setting;) {
      const std::size_t equals = setting.find('=');
      if (equals == std::string::npos || setting.find('.') > equals) {
        fail({}, fmt::format("{} is not of the form MODULE.PARAMETER=VALUE", quote(setting)));
      }
      const auto [module, domain] = outline.parameter_at(setting.substr(0, equals), {});
      visit(module, domain, setting.substr(equals + 1));
    }
  }
}

}  // namespace

void pin(Outline& outline, const std::vector<std::string>& settings) {
  for_each_setting(outline, settings, [&](std::size_t module, const Domain& domain, auto text) {
    pin(outline.modules[module], domain, text);
  });
}

void forbid(Outline& outline, const std::vector<std::string>& settings) {
  for_each_setting(outline, settings, [&](std::size_t module, const Domain& domain, auto text) {
    outline.clauses.push_back({.body = {.left = {module, domain},
                                        .relation = "!=",
                                        .right = {.value = value_in(domain, text)}}});
  });
}

}  // namespace weft::designs
