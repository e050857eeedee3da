// The machine model predicts a design's time on one input, without running that design.
//
// The real binning and balancing strategies are applied to the shapes of the input's items, and the
// real compaction strategy drives a simulated vector that only counts its steps. That gives the
// lanes' occupancy and the threads' imbalance. A bin's time is then the longer of its compute time,
// at that occupancy, and its memory time. The model ignores caches and a variant's own parameters.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <weft/cpu/shape_log.hpp>
#include <weft/pipeline/workload.hpp>
#include <weft/select/machine.hpp>

namespace weft {

/// Not thread-safe.
class Model {
 public:
  /// Runs the workload once on the CPU, under `design`, to see what reaches each module.
  Model(const Machine& machine, const Workload& workload, Design design, const Registry& registry);

  /// Predicts the time of `point`, which is the constructor's design with any settings.
  double seconds(const Design& point, std::size_t threads, std::size_t vector_bytes) const;

  /// The report of the constructor's run.
  const Report& report() const { return report_; }

 private:
  struct Load {
    std::vector<Variant> variants;
    ShapeLog shape_log;
    bool sized =
        true;  ///< if false, the shape log's shapes are guesses, hidden from the strategies
    double plain_seconds = 0;  ///< the measured time of a module that has no cost estimate
  };

  struct Setting {
    Schedule schedule;
    std::size_t firing;  ///< the items in one run of the module
    std::size_t workers;
    std::size_t lanes;
  };

  double on_cpu(const Load& load, const Setting& setting) const;
  double on_gpu(const Load& load, const Setting& setting) const;
  double one_firing(const Load& load, const Setting& setting, std::span<const Shape> shapes) const;

  Machine machine_;
  bool graph_for_each_thread_;
  Report report_;
  std::map<std::string, Load> loads_;
  mutable std::map<std::string, double> known_;  ///< caches each module's time, by its settings
};

}  // namespace weft
