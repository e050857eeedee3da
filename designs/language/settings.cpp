#include <weft_designs/language/settings.hpp>

#include <fmt/core.h>

#include <sstream>

#include <weft_designs/language/text.hpp>

namespace weft::designs {
namespace {

void pin(ModuleOutline& module, const Domain& domain, std::string_view text) {
  module.replace(
      {domain, {{.values = {domain.value(text, {})}}}, ParameterOutline::Origin::pinned});
  if (!domain.is_nested()) return;
  const ParameterOutline* outer = module.find(domain.under);
  if (outer == nullptr || outer->origin != ParameterOutline::Origin::pinned) {
    pin(module, module.vocabulary->domain(domain.under), domain.alternate);
  }
}

}  // namespace

void pin(Outline& outline, const std::vector<std::string>& settings) {
  for (const std::string& line : settings) {
    std::istringstream words(line);
    for (std::string setting; words >> setting;) {
      const std::size_t equals = setting.find('=');
      if (equals == std::string::npos || setting.find('.') > equals) {
        fail({}, fmt::format("{} is not of the form MODULE.PARAMETER=VALUE", quote(setting)));
      }
      const auto [module, domain] = outline.parameter_at(setting.substr(0, equals), {});
      pin(outline.modules[module], domain, setting.substr(equals + 1));
    }
  }
}

}  // namespace weft::designs
