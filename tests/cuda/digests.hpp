// A graph that expands numbers to families, thins them, and hashes each family.
#pragma once

#include <numeric>

#include "support/stage_checks.hpp"

namespace weft::testing::stages {

class Digests {
 public:
  /// If `merged`, the elements take two ways through a sieve.
  explicit Digests(bool merged) {
    add_gpu_stages(kernels_.registry);
    design = {.name = "d", .modules = {{"a", "spread"}, {"b", "drop_thirds"}, {"z", "digest"}}};
    if (merged) {
      design.modules.push_back({"c", "sieve"});
      design.chain({"input", "a", "b", "c.even", "z", "output"}).chain({"c.odd", "z"});
    } else {
      design.chain({"input", "a", "b", "z", "output"});
    }
    std::iota(numbers.begin(), numbers.end(), 0);
  }

  Design design;
  std::vector<std::uint32_t> numbers = std::vector<std::uint32_t>(400);

  /// Runs two batches on the GPU, and expects the CPU's outputs and counts. Returns the traffic of
  /// the second.
  GpuTraffic compare(const std::any& stream = {}) const {
    Graph<std::uint32_t, Item> on_cpu(design, kernels_.registry);
    Design moved = design;
    for (ModuleDesign& module : moved.modules) module.settings["device"] = "gpu";
    Graph<std::uint32_t, Item> on_gpu(moved, kernels_.registry, {}, stream);

    EXPECT_TRUE(std::ranges::equal(on_gpu.run(numbers), on_cpu.run(numbers)));
    const GpuTraffic first = on_gpu.report().traffic();
    EXPECT_TRUE(std::ranges::equal(on_gpu.run(numbers), on_cpu.run(numbers)));
    const auto items = [](const ModuleReport& module) { return module.counters.lanes.items; };
    EXPECT_TRUE(
        std::ranges::equal(on_gpu.report().modules, on_cpu.report().modules, {}, items, items));
    const GpuTraffic both = on_gpu.report().traffic();
    return {both.launches - first.launches, both.waits - first.waits,
            both.allocations - first.allocations};
  }

 private:
  Checks kernels_;
};

}  // namespace weft::testing::stages
