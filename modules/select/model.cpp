#include <weft/select/model.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <weft/cpu/target.hpp>

namespace weft {

Model::Model(const Machine& machine, const Workload& workload, const Design& design,
             const Registry& registry)
    : Model(machine, profile_of(workload, design, registry), design, registry,
            workload.graph_for_each_thread) {}

Model::Model(const Machine& machine, Profile profile, const Design& design,
             const Registry& registry, bool graph_for_each_thread)
    : registry_(registry),
      graph_for_each_thread_(graph_for_each_thread),
      report_(std::move(profile.report)),
      other_seconds_(profile.seconds) {
  for (const ModuleDesign& module : design.modules) {
    ShapeLog& log = profile.logs.at(module.name);
    const std::vector<Variant>& variants = registry.at(module.kernel).variants;
    if (variants.empty() || log.items == 0) continue;
    other_seconds_ -= log.seconds;
    const auto report = std::ranges::find(report_.modules, module.name, &ModuleReport::name);
    kernels_.try_emplace(module.name, machine, variants, std::move(log),
                         execution_of(module, design, 1, vector_bytes()), report->counters);
  }
}

Execution Model::execution_of(const ModuleDesign& module, const Design& point, std::size_t workers,
                              std::size_t vector_bytes) const {
  const Link& link = *std::ranges::find(point.links, module.name, &Link::to);
  Execution execution{Schedule::parse(module.settings, registry_.at(module.kernel).variants),
                      link.fused ? Link::kFusedItems : link.capacity, link.fused ? 1 : workers,
                      vector_bytes};
  execution.schedule.parameters.clear();
  execution.schedule.choices.clear();
  if (link.fused) execution.schedule.binning = binning::None{};
  return execution;
}

double Model::seconds(const Design& point, std::size_t threads, std::size_t vector_bytes) const {
  double total = other_seconds_;
  for (const ModuleDesign& module : point.modules) {
    const auto kernel = kernels_.find(module.name);
    if (kernel == kernels_.end()) continue;
    const Execution execution =
        execution_of(module, point, graph_for_each_thread_ ? 1 : threads, vector_bytes);
    std::string key =
        fmt::format("{} {} {} {}", module.name, execution.firing, execution.workers, vector_bytes);
    for (const auto& [name, value] : execution.schedule.settings())
      key += fmt::format(" {}={}", name, value);
    const auto [known, is_new] = known_.try_emplace(key);
    if (is_new) known->second = kernel->second.seconds(execution);
    total += known->second;
  }
  return std::max(total / static_cast<double>(graph_for_each_thread_ ? threads : 1), 1e-9);
}

}  // namespace weft
