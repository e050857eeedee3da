// The contract between a kernel and everything that schedules it.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include <weft/core/counters.hpp>
#include <weft/core/item.hpp>
#include <weft/core/parameter.hpp>

namespace weft {

struct Schedule;

inline constexpr std::string_view kPerLane = "per_lane";      ///< each lane has its own item
inline constexpr std::string_view kPerVector = "per_vector";  ///< one item uses all lanes

/// A setting that a variant cannot run under.
struct Exclusion {
  std::string_view parameter;
  std::string_view value;
  std::string_view reason;
};

/// The exclusions of a variant whose lanes all finish together, and so have nothing to compact.
inline std::vector<Exclusion> without_compaction(
    std::string_view reason = "its lanes end together") {
  return {{"compaction", "refill", reason}, {"compaction", "repack", reason}};
}

/// The estimated cost of one item under a variant. A vector instruction counts as one operation for
/// each lane.
struct Demand {
  double operations = 0;
  double bytes = 0;
  double gathers = 0;  ///< the words, among those bytes, that a lane loads from its own address
};

/// Describes one implementation of a kernel, such as `per_lane`: the settings that it cannot run
/// under, its tunable parameters, and the cost of an item.
struct Variant {
  std::string_view name;
  std::vector<Exclusion> exclusions;
  std::vector<Parameter> parameters;
  std::function<Demand(Shape)> demand;
};

/// A kernel holds a batch of items, and can compute any list of them. `run` is called from many
/// threads with disjoint lists, and adds its lane steps to the counters. The first variant is the
/// default.
template <class K>
concept Kernel =
    requires(const K& kernel, ItemList items, const Schedule& schedule, Counters& counters) {
      { K::variants() } -> std::same_as<std::vector<Variant>>;
      { K::kGrain } -> std::convertible_to<std::uint64_t>;  // the minimum cost of a task
      { kernel.size() } -> std::convertible_to<std::size_t>;
      kernel.run(items, schedule, counters);
    };

/// A kernel whose items' sizes are known beforehand, so that they can be binned and balanced. It
/// may declare `kOverhead`: a fixed cost for each item, added to the cost of the item's shape. It
/// may also declare `kStepBytes`: the memory that an item reads and writes for each unit of its
/// length and of its width, from which `windowed` binning sizes its windows.
template <class K>
concept SizedKernel = Kernel<K> && requires(const K& kernel, ItemIndex item) {
  { kernel.shape(item) } -> std::same_as<Shape>;
};

/// A kernel that lets several threads share one item: `run_part` does the steps [begin, end) of the
/// item, and `join` combines the results of all its parts, given in order.
template <class K>
concept DivisibleKernel =
    SizedKernel<K> &&
    requires(const K& kernel, ItemIndex item, std::uint32_t step, const Schedule& schedule,
             Counters& counters, std::span<const typename K::Part> parts) {
      { kernel.run_part(item, step, step, schedule, counters) } -> std::same_as<typename K::Part>;
      kernel.join(item, parts);
    };

/// A kernel that can spread one item over the threads by itself, for an item that has phases and
/// so cannot be cut into independent parts. `run_on_threads` gets each item that costs more than a
/// thread's fair share of the batch, and at least two grains.
template <class K>
concept ThreadedKernel = SizedKernel<K> && requires(const K& kernel, ItemIndex item,
                                                    const Schedule& schedule, Counters& counters) {
  kernel.run_on_threads(item, schedule, counters);
};

}  // namespace weft
