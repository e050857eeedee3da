#include <weft/pipeline/contexts.hpp>

#include <algorithm>
#include <utility>

#include <weft/core/error.hpp>

namespace weft {

Contexts& Contexts::set_default(std::any pointer) {
  shared_ = std::move(pointer);
  return *this;
}

Contexts& Contexts::set(std::string module, std::any pointer) {
  own_[std::move(module)] = std::move(pointer);
  return *this;
}

Contexts Contexts::from(const std::any& given, const Design& design) {
  const auto* contexts = std::any_cast<Contexts>(&given);
  if (const auto* address = std::any_cast<Contexts*>(&given)) contexts = *address;
  if (const auto* address = std::any_cast<const Contexts*>(&given)) contexts = *address;
  if (contexts == nullptr) return Contexts().set_default(given);
  for (const auto& named : contexts->own_) {
    const auto is_named = [&](const ModuleDesign& module) {
      return (module.name + '.').starts_with(named.first + '.');
    };
    if (std::ranges::none_of(design.modules, is_named)) {
      throw Error("there is a context for '{}', but {} has no such module", named.first,
                  design.name);
    }
  }
  return *contexts;
}

const std::any& Contexts::of(std::string_view module) const {
  for (;; module = module.substr(0, module.rfind('.'))) {
    if (const auto found = own_.find(module); found != own_.end()) return found->second;
    if (module.find('.') == std::string_view::npos) return shared_;
  }
}

}  // namespace weft
