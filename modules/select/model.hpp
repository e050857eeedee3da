// The machine model predicts the time of any point of a design on one input, from one run of one
// point (profile.hpp).
//
// That run calibrates the cost of each kernel (kernel_cost.hpp). The rest of its time, such as that
// of plain stages and of copying items, is taken to be the same for every point. So are the effects
// of a kernel's own parameters, of which the model knows nothing.
#pragma once

#include <map>
#include <string>

#include <weft/pipeline/workload.hpp>
#include <weft/select/kernel_cost.hpp>
#include <weft/select/machine.hpp>
#include <weft/select/profile.hpp>

namespace weft {

/// Not thread-safe.
class Model {
 public:
  /// Runs the workload on the CPU, under `design`. The registry must outlive the model.
  Model(const Machine& machine, const Workload& workload, const Design& design,
        const Registry& registry);

  /// Uses a profile of `design` that was taken earlier, on this process's SIMD target.
  Model(const Machine& machine, Profile profile, const Design& design, const Registry& registry,
        bool graph_for_each_thread);

  /// Predicts the time of `point`, which is the constructor's design with any settings.
  double seconds(const Design& point, std::size_t threads, std::size_t vector_bytes) const;

  /// The report of the profiled run.
  const Report& report() const { return report_; }

 private:
  Execution execution_of(const ModuleDesign& module, const Design& point, std::size_t workers,
                         std::size_t vector_bytes) const;

  const Registry& registry_;
  bool graph_for_each_thread_;
  Report report_;
  double other_seconds_;                         ///< outside the kernels
  std::map<std::string, KernelCost> kernels_;    ///< by module, if it has strategies and got items
  mutable std::map<std::string, double> known_;  ///< caches each kernel's time, by its execution
};

}  // namespace weft
