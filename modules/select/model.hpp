// The machine model: a design's time on one input, without running it.
//
// The strategies themselves lay out the input's shapes, and a vector that only counts its steps
// runs under the compaction. That gives the lanes' occupancy and the threads' imbalance. A bin then
// takes the longer of its operations over the occupied lanes, and its bytes over the bandwidth.
// The model knows nothing of a variant's own parameters, or of caches.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <weft/cpu/survey.hpp>
#include <weft/pipeline/workload.hpp>
#include <weft/select/machine.hpp>

namespace weft {

/// It is for one thread at a time.
class Model {
 public:
  /// Runs the workload once on the CPU, under `design`, to see what reaches each module.
  Model(const Machine& machine, const Workload& workload, Design design, const Registry& registry);

  /// Of another point of that design.
  double seconds(const Design& point, std::size_t threads, std::size_t vector_bytes) const;

  /// Of that one run.
  const Report& report() const { return report_; }

 private:
  struct Load {
    std::vector<Variant> variants;
    Survey survey;
    bool sized = true;  ///< if not, the survey's shapes are a guess that strategies cannot see
    double plain_seconds = 0;  ///< of a step that states no demand
  };

  struct Setting {
    Schedule schedule;
    std::size_t firing;  ///< its items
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
  mutable std::map<std::string, double> known_;  ///< a module's time under some strategies
};

}  // namespace weft
