#include <weft/pipeline/placement.hpp>

#include <weft/core/error.hpp>

namespace weft {
namespace {

Device device_of(const ModuleDesign& module) {
  const auto setting = module.settings.find(std::string(kDevice));
  return setting == module.settings.end() ? Device::cpu : device_named(setting->second);
}

}  // namespace

std::set<std::string> modules_on_gpu(const Design& design, const Registry& registry) {
  std::set<std::string> on_gpu;
  std::set<std::string> on_cpu;
  for (const ModuleDesign& module : design.modules) {
    const KernelEntry& kernel = registry.at(module.kernel);
    if (kernel.variants.empty()) continue;
    const Device device = device_of(module);
    if (device == Device::gpu && !kernel.make_on_gpu) {
      throw Error("{}: {} was not built for a GPU", module.name, module.kernel);
    }
    (device != Device::cpu && kernel.make_on_gpu ? on_gpu : on_cpu).insert(module.name);
  }

  std::set<std::string> followers;
  for (const ModuleDesign& module : design.modules) {
    const KernelEntry& step = registry.at(module.kernel);
    if (!step.variants.empty() || !step.make_on_gpu) continue;
    bool next_to_gpu = false;
    bool next_to_cpu = false;
    for (const Link& link : design.links) {
      if (link.from != module.name && link.to != module.name) continue;
      const std::string& neighbour = link.from == module.name ? link.to : link.from;
      next_to_gpu |= on_gpu.contains(neighbour);
      next_to_cpu |= on_cpu.contains(neighbour);
    }
    if (next_to_gpu && !next_to_cpu) followers.insert(module.name);
  }
  on_gpu.merge(followers);
  return on_gpu;
}

Device demand_of(const Design& design) {
  Device demand = Device::cpu;
  for (const ModuleDesign& module : design.modules) {
    if (demand != Device::gpu && device_of(module) != Device::cpu) demand = device_of(module);
  }
  return demand;
}

Design cpu_side_of(Design design) {
  for (ModuleDesign& module : design.modules) {
    if (device_of(module) == Device::both) module.settings.erase(std::string(kDevice));
  }
  return design;
}

Design wholly_on_cpu(Design design) {
  for (ModuleDesign& module : design.modules) module.settings.erase(std::string(kDevice));
  return design;
}

}  // namespace weft
