// Estimates the time that a kernel takes under a schedule, from the shapes of its items.
//
// The real binning and balancing strategies are applied to the shapes, and the real compaction
// strategy drives a simulated vector that only counts its steps. That gives the lanes' occupancy
// and the threads' imbalance. The time of a bin is then
//
//   scale * max((operations + gathers) / occupancy, bytes) + stops + jumps
//
// with each term in seconds. The kernel declares its operations, gathers and bytes (see Demand),
// and `scale` corrects for how wrong those are. Bytes come from the cache that holds the whole
// batch. A stop is the vector leaving its loop because an item has finished. A jump is an item that
// does not follow the previous one in memory, and so is not prefetched; it costs less if the items
// that were binned together fit in a smaller cache.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <weft/cpu/shape_log.hpp>
#include <weft/select/execution.hpp>
#include <weft/select/lane_fit.hpp>
#include <weft/select/machine.hpp>

namespace weft {

class KernelCost {
 public:
  /// Sets the scale so that the estimate for `measured`, an execution on one thread, is the time in
  /// `log`. `counters` are from the same execution. The log must have at least one item.
  KernelCost(const Machine& machine, std::vector<Variant> variants, ShapeLog log,
             const Execution& measured, const ModuleCounters& counters);

  double seconds(const Execution& execution) const;

 private:
  struct Seconds {
    double work = 0;      ///< what the scale applies to
    double overhead = 0;  ///< of stops and jumps

    double total(double scale) const { return scale * work + overhead; }
    Seconds& operator+=(const Seconds& other);
  };

  const Variant& variant_named(std::string_view name) const;
  double compute_seconds(const Demand& demand, std::size_t lanes) const;
  double seconds_alone(Shape shape, const Variant& variant, std::size_t lanes) const;
  double seconds_in_groups(ItemList items, std::span<const Shape> shapes, const Variant& variant,
                           std::size_t lanes) const;
  Seconds of_bin(ItemList items, std::span<const Shape> shapes, const Schedule& schedule,
                 std::size_t lanes) const;
  Seconds of_firing(std::span<const Shape> shapes, const Execution& execution) const;
  Seconds on_cpu(const Execution& execution) const;
  double planning_seconds(const Execution& execution) const;
  double on_gpu(const Execution& execution) const;

  Machine machine_;
  std::vector<Variant> variants_;
  ShapeLog log_;
  bool sized_;  ///< if false, the log's shapes are guesses, which are hidden from the strategies
  std::size_t lane_bytes_ = kUsualLaneBytes;
  double bytes_per_item_ = 0;
  double scale_ = 1;
};

}  // namespace weft
