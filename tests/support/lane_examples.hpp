#pragma once

#include <gtest/gtest.h>

#include <string>

#include <weft/pipeline/testbed.hpp>
#include <weft_designs/load.hpp>

#include "bvh_kernels.hpp"
#include "edit_distance_kernels.hpp"
#include "forest_kernels.hpp"
#include "path_tracer_kernels.hpp"
#include "photons_kernels.hpp"
#include "runge_kutta_kernels.hpp"

namespace weft::testing {

/// The text of the examples' design files, so that the GPU's tests need no source tree.
inline const designs::Sources kExampleDesigns{{
#include "example_designs.inc"
}};

inline Registry lane_examples() {
  Registry registry;
  for (const auto add :
       {bvh::add_kernels, edit_distance::add_kernels, forest::add_kernels, path_tracer::add_kernels,
        photons::add_kernels, runge_kutta::add_kernels}) {
    add(registry);
  }
  return registry;
}

inline designs::Space example_space(const std::string& name, const Registry& registry) {
  return designs::load("built-in:" + name + ".design", registry, kExampleDesigns);
}

/// Compares some points of each example's design with the kernels at one lane.
inline void expect_examples_agree(const Registry& registry, const std::string& device,
                                  std::size_t items, std::size_t points) {
  for (const char* name :
       {"bvh", "edit_distance", "forest", "path_tracer", "photons", "runge_kutta"}) {
    const designs::Space space = example_space(name, registry);
    const Testbed testbed(space.design(), registry, items, 1);
    for (const designs::Point& point : space.sample(points, 1)) {
      Design design = space.design_at(point);
      for (ModuleDesign& module : design.modules) module.settings["device"] = device;
      const TestRun run = testbed.run(design);
      EXPECT_EQ(run.fault, "") << name << ' ' << space.settings_at(point);
      EXPECT_EQ(run.report.modules.back().counters.items_on_gpu > 0, device == "gpu");
    }
  }
}

}  // namespace weft::testing
