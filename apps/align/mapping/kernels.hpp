// The kernels that the aligner's designs are made of. Each takes a Context.
#pragma once

#include <weft/core/registry.hpp>

namespace gpualign {

/// Adds those of a seeded search, or else those of an exhaustive one. No design can mix the two,
/// since they need different databases. A kernel that the registry has already is skipped.
void add_aligner_kernels(weft::Registry& registry, bool exhaustive);

/// Lets those that the registry has run on a GPU. Only a build with CUDA defines it.
void add_gpu_forms(weft::Registry& registry);

}  // namespace gpualign
