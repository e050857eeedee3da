// Runs one point of a design, and records what the machine model (model.hpp) needs to know of it.
#pragma once

#include <map>
#include <string>

#include <weft/cpu/shape_log.hpp>
#include <weft/pipeline/workload.hpp>

namespace weft {

/// One run of a batch, on one thread of the CPU.
struct Profile {
  std::map<std::string, ShapeLog> logs;  ///< by module; empty for a module that has no strategies
  double seconds = 0;                    ///< of the whole run
  Report report;                         ///< summed over this run and any repeats of it
};

/// A short run is repeated and the fastest is kept, since the first meets cold caches and any may
/// be interrupted.
Profile profile_of(const Workload& workload, Design design, const Registry& registry);

}  // namespace weft
