// Which of a design's modules run on a GPU.
#pragma once

#include <set>
#include <string>

#include <weft/core/design.hpp>
#include <weft/core/registry.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft {

/// Returns the names of the modules that run on a GPU. A kernel goes where its `device` setting
/// says. A plain step, which has no settings, goes to the GPU if it has a GPU form, is linked with
/// at least one kernel, and all the kernels that it is linked with are there. Throws if a kernel
/// has `device = gpu` but no GPU form.
std::set<std::string> modules_on_gpu(const Design& design, const Registry& registry);

/// Returns `gpu` if any module has `device = gpu`, or else `both` if any has `device = both`, or
/// else `cpu`.
Device demand_of(const Design& design);

/// Returns the design for the batches that a Split sends to the CPU: modules with `device = both`
/// run on the CPU.
Design cpu_side_of(Design design);

/// Returns the design with every module on the CPU, even those that ask for a GPU.
Design wholly_on_cpu(Design design);

}  // namespace weft
