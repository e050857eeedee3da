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

inline constexpr std::string_view kPerLane = "per_lane";      ///< an item in each lane
inline constexpr std::string_view kPerVector = "per_vector";  ///< an item across a vector

/// A setting that a variant cannot run under.
struct Exclusion {
  std::string_view parameter;
  std::string_view value;
  std::string_view reason;
};

/// For a variant in which no lane ends before the others.
inline std::vector<Exclusion> without_compaction(
    std::string_view reason = "its lanes end together") {
  return {{"compaction", "refill", reason}, {"compaction", "repack", reason}};
}

/// An estimate of what one item costs a variant, counted over single lanes.
struct Demand {
  double operations = 0;
  double bytes = 0;
};

/// One way to run a kernel, as plain statements.
struct Variant {
  std::string_view name;
  std::vector<Exclusion> exclusions;
  std::vector<Parameter> parameters;
  std::function<Demand(Shape)> demand;
};

/// A batch of items and the means to compute any of them. `run` is called from many threads with
/// disjoint lists, and adds its lane steps to the counters. The first variant is the default.
template <class K>
concept Kernel =
    requires(const K& kernel, ItemList items, const Schedule& schedule, Counters& counters) {
      { K::variants() } -> std::same_as<std::vector<Variant>>;
      { K::kGrain } -> std::convertible_to<std::uint64_t>;  // the least cost worth a thread's task
      { kernel.size() } -> std::convertible_to<std::size_t>;
      kernel.run(items, schedule, counters);
    };

/// A kernel whose items' sizes are known beforehand, so that they can be binned and balanced. It
/// may state a `kOverhead`: what any item costs beyond its shape.
template <class K>
concept SizedKernel = Kernel<K> && requires(const K& kernel, ItemIndex item) {
  { kernel.shape(item) } -> std::same_as<Shape>;
};

/// A kernel whose item can be shared by a team: `run_part` does the steps [begin, end) of one
/// item, and `join` takes all its parts in order.
template <class K>
concept DivisibleKernel =
    SizedKernel<K> &&
    requires(const K& kernel, ItemIndex item, std::uint32_t step, const Schedule& schedule,
             Counters& counters, std::span<const typename K::Part> parts) {
      { kernel.run_part(item, step, step, schedule, counters) } -> std::same_as<typename K::Part>;
      kernel.join(item, parts);
    };

}  // namespace weft
