#include <weft/core/registry.hpp>
#include <weft/core/text.hpp>

#include <cxxabi.h>
#include <fmt/format.h>

#include <cstdlib>
#include <set>
#include <span>

#include <weft/core/error.hpp>
#include <weft/core/topology.hpp>

namespace weft {

std::string type_name(const std::type_info& type) {
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), std::free);
  // A span's dynamic extent would show as twenty digits.
  return replaced(name.get(), fmt::format(", {}ul", std::dynamic_extent), "");
}

Registry& Registry::add(const std::string& name, KernelEntry entry) {
  if (!entries_.emplace(name, std::move(entry)).second) {
    throw Error("there is already a kernel named '{}'", name);
  }
  return *this;
}

Registry& Registry::add_gpu_form(std::string_view name, KernelEntry::MakeOnGpu make) {
  at(name);
  entries_.find(name)->second.make_on_gpu = std::move(make);
  return *this;
}

const KernelEntry& Registry::at(std::string_view name) const {
  if (const auto entry = entries_.find(name); entry != entries_.end()) return entry->second;
  throw Error("there is no kernel '{}'; there are {}", name, fmt::join(names(), ", "));
}

std::vector<std::string> Registry::names() const {
  std::vector<std::string> result;
  result.reserve(entries_.size());
  for (const auto& entry : entries_) result.push_back(entry.first);
  return result;
}

std::vector<const ModuleDesign*> Registry::check(const Design& design,
                                                 const std::string& input_type,
                                                 const std::string& output_type) const {
  GraphPorts ports{.input_type = input_type, .outputs = {{std::string(kOutput), output_type}}};
  std::set<std::string_view> names{kInput, kOutput};
  for (const ModuleDesign& module : design.modules) {
    const KernelEntry& kernel = at(module.kernel);
    if (!names.insert(module.name).second) {
      throw Error("the module name '{}' is taken", module.name);
    }
    ports.modules.push_back({module.name, kernel.input_type, kernel.channels, kernel.columns});
  }
  check_graph(ports, design.links);
  std::vector<const ModuleDesign*> order;
  for (const ModuleGroup& group : groups_upstream_first(design)) {
    order.insert(order.end(), group.begin(), group.end());
  }
  return order;
}

}  // namespace weft
