// Infers what a kernel does not declare from the idle lanes that it counted in one run. Each
// function simulates the run under several hypotheses, and keeps the one that fits best.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <weft/pipeline/module.hpp>
#include <weft/select/execution.hpp>

namespace weft {

inline constexpr std::size_t kUsualLaneBytes = 4;

/// Returns the size of a lane, from 1 to 8 bytes. It is the usual size unless another fits clearly
/// better, as when a few long items leave most lanes idle.
std::size_t fit_lane_bytes(std::span<const Shape> shapes, const Execution& measured,
                           const ModuleCounters& counters);

/// Returns `count` plausible shapes, for a kernel whose items' lengths are only known once they
/// have run. The counters give the mean length, and the idle lanes give the spread. Under refill,
/// lanes are idle only while the last items of a firing finish, so the spread is a rough estimate.
std::vector<Shape> fit_shapes(std::size_t count, const Execution& measured,
                              const ModuleCounters& counters);

}  // namespace weft
