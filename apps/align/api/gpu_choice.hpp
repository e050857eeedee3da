// The designs and the device with which the public Aligner and Searcher run.
#pragma once

#include <weft/pipeline/runner_setup.hpp>
#include <weft_designs/rivals.hpp>

#include "align/mapping/design_space.hpp"
#include "align/mapping/gpu_back_end.hpp"

namespace gpualign {

struct GpuChoice {
  GpuSupport support;
  int number = 0;
};

// In each of these, a null `gpu` asks for the CPU.

inline DesignSpace with_gpu_forms(DesignSpace designs, const GpuChoice* gpu) {
  if (gpu != nullptr) gpu->support.add_forms(designs.kernels);
  return designs;
}

/// Returns a setup that has its device, and no design yet.
inline weft::RunnerSetup device_setup(const GpuChoice* gpu) {
  if (gpu == nullptr) return {.devices = {weft::Device::cpu}};
  return {.devices = {weft::Device::gpu, {gpu->number}},
          .gpus = static_cast<const weft::GpuBackEnd&>(gpu->support)};
}

/// Makes the setup start from the space's default point, and tune it on the CPU.
inline weft::RunnerSetup with_default_design(weft::RunnerSetup setup,
                                             const weft::designs::Space& space) {
  const weft::designs::Rivals rivals(space);
  setup.design = rivals.first();
  setup.rivals = rivals;
  return setup;
}

}  // namespace gpualign
