// Which of a design's modules run on a GPU.
#pragma once

#include <set>
#include <string>

#include <weft/core/design.hpp>
#include <weft/core/registry.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft {

/// A kernel goes where its `device` says. A plain step has none: it follows the kernels that it is
/// linked with, if it can and all of them are on the GPU. Throws if a kernel must go, and cannot.
std::set<std::string> modules_on_gpu(const Design& design, const Registry& registry);

/// `gpu` if any module must be there, or else `both` if any may be.
Device demand_of(const Design& design);

/// The design that the CPU's side of a Split runs: `both` is then the CPU.
Design cpu_side_of(Design design);

}  // namespace weft
