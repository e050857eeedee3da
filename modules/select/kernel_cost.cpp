#include <weft/select/kernel_cost.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include <weft/select/occupancy.hpp>

namespace weft {
namespace {

/// What a stop costs, in vector instructions: a mispredicted branch, and moving the lanes' states.
constexpr double kVectorsInAStop = 64;
/// The cache lines that a jump misses: those of the item's extent, its data and its result.
constexpr double kMissesInAJump = 3;

bool can_compact(const Variant& variant) {
  return variant.name == kPerLane &&
         std::ranges::count(variant.exclusions, "compaction", &Exclusion::parameter) == 0;
}

Demand demand_of(const Variant& variant, Shape shape) {
  return variant.demand ? variant.demand(shape) : Demand{static_cast<double>(shape.cost())};
}

/// Rounds the longer side up to whole vectors, which is what an item costs under `per_vector`.
Shape padded(Shape shape, std::size_t lanes) {
  std::uint32_t& longer = shape.length > shape.width ? shape.length : shape.width;
  longer = static_cast<std::uint32_t>((longer + lanes - 1) / lanes * lanes);
  return shape;
}

}  // namespace

KernelCost::Seconds& KernelCost::Seconds::operator+=(const Seconds& other) {
  work += other.work;
  overhead += other.overhead;
  return *this;
}

KernelCost::KernelCost(const Machine& machine, std::vector<Variant> variants, ShapeLog log,
                       const Execution& measured, const ModuleCounters& counters)
    : machine_(machine),
      variants_(std::move(variants)),
      log_(std::move(log)),
      sized_(!log_.shapes.empty()) {
  constexpr std::size_t kMaxGuesses = 1 << 13;
  const Variant& variant = variant_named(measured.schedule.variant);
  if (!sized_) {
    log_.shapes = fit_shapes(std::min(log_.items, kMaxGuesses), measured, counters);
  } else if (can_compact(variant) && measured.schedule.variant_from.empty()) {
    lane_bytes_ = fit_lane_bytes(log_.shapes, measured, counters);
  }
  for (const Shape shape : log_.shapes)
    bytes_per_item_ += demand_of(variant, shape).bytes / static_cast<double>(log_.shapes.size());

  // The overhead is an estimate too, so it may not explain more than half of the time.
  const auto [work, overhead] = on_cpu(measured);
  const double unexplained = std::max(log_.kernel_seconds - overhead, log_.kernel_seconds / 2);
  if (work > 0) scale_ = unexplained / work;
}

double KernelCost::seconds(const Execution& execution) const {
  if (execution.schedule.device != Device::cpu && machine_.gpu) return on_gpu(execution);
  return planning_seconds(execution) + on_cpu(execution).total(scale_);
}

/// Returns the first variant if there is none of this name.
const Variant& KernelCost::variant_named(std::string_view name) const {
  const auto found = std::ranges::find(variants_, name, &Variant::name);
  return found == variants_.end() ? variants_.front() : *found;
}

/// A gather takes as long for each lane, however wide the vector is. A lane mostly reads on from
/// its last address, so the L1 cache serves it.
double KernelCost::compute_seconds(const Demand& demand, std::size_t lanes) const {
  return demand.operations / static_cast<double>(lanes) / machine_.vectors_per_second +
         demand.gathers * machine_.memory.front().gather_seconds;
}

/// The compute time of an item that has all the lanes to itself.
double KernelCost::seconds_alone(Shape shape, const Variant& variant, std::size_t lanes) const {
  return compute_seconds(demand_of(variant, padded(shape, lanes)), lanes);
}

/// The compute time of a `per_lane` variant that cannot compact. It takes a group of items at a
/// time, and pays in every lane for the largest. The shipped kernels of this kind run an item that
/// does not suit its group as `per_vector` would, so a group costs at most that.
double KernelCost::seconds_in_groups(ItemList items, std::span<const Shape> shapes,
                                     const Variant& variant, std::size_t lanes) const {
  const Variant& per_vector = variant_named(kPerVector);
  double total = 0;
  for_each_chunk(items, lanes, [&](ItemList group) {
    Shape largest{0, 0};
    double one_by_one = per_vector.name == kPerVector ? 0 : HUGE_VAL;
    for (const ItemIndex item : group) {
      largest = {std::max(largest.length, shapes[item].length),
                 std::max(largest.width, shapes[item].width)};
      one_by_one += seconds_alone(shapes[item], per_vector, lanes);
    }
    const double one_lane = compute_seconds(demand_of(variant, largest), lanes);
    total += std::min(static_cast<double>(lanes) * one_lane, one_by_one);
  });
  return total;
}

KernelCost::Seconds KernelCost::of_bin(ItemList items, std::span<const Shape> shapes,
                                       const Schedule& schedule, std::size_t lanes) const {
  const Variant& variant = variant_named(schedule.variant);
  Demand sum;
  double jumps = 0;
  for (ItemIndex next = items.front(); const ItemIndex item : items) {
    const auto [operations, bytes, gathers] = demand_of(variant, shapes[item]);
    sum = {sum.operations + operations, sum.bytes + bytes, sum.gathers + gathers};
    jumps += item == std::exchange(next, item + 1) ? 0 : 1;
  }

  double computing = 0;
  double stops = 0;
  if (can_compact(variant)) {
    const LaneUse use = simulate_lanes(items, shapes, schedule.compaction, lanes);
    if (use.counters.useful_lane_steps > 0)
      computing = compute_seconds(sum, lanes) / use.counters.occupancy();
    stops = static_cast<double>(use.stops);
  } else if (variant.name == kPerLane) {
    computing = seconds_in_groups(items, shapes, variant, lanes);
  } else {
    for (const ItemIndex item : items) computing += seconds_alone(shapes[item], variant, lanes);
  }

  const auto memory_of = [&](std::size_t count) {
    return machine_.memory_for(bytes_per_item_ * static_cast<double>(count));
  };
  return {.work = std::max(computing, sum.bytes * memory_of(log_.items).byte_seconds),
          .overhead = stops * kVectorsInAStop / machine_.vectors_per_second +
                      jumps * kMissesInAJump * memory_of(shapes.size()).gather_seconds};
}

/// Each share goes to the thread that is free first. Returns the time of the busiest thread.
KernelCost::Seconds KernelCost::of_firing(std::span<const Shape> shapes,
                                          const Execution& execution) const {
  Plan::Costs costs = log_.costs;
  costs.grain = execution.schedule.grain.value_or(costs.grain);
  const Plan plan(shapes.size(), shapes.first(sized_ ? shapes.size() : 0), execution.schedule,
                  costs, execution.workers);
  const std::size_t lanes = execution.vector_bytes / lane_bytes_;
  const auto scaled = [&](const Seconds& each) { return each.total(scale_); };
  std::vector<Seconds> busy(execution.workers);
  for (std::size_t share = 0; share < plan.shares(); ++share) {
    Seconds& worker = *std::ranges::min_element(busy, {}, scaled);
    plan.for_each_bin(share, [&](ItemList items, const Schedule& schedule) {
      worker += of_bin(items, shapes, schedule, lanes);
    });
    for (const auto [item, begin, end] : plan.pieces(share)) {
      worker.work += seconds_alone(shapes[item], variant_named(kPerVector), lanes) * (end - begin) /
                     shapes[item].length;
    }
  }
  Seconds longest = std::ranges::max(busy, {}, scaled);
  for (const ItemIndex item : plan.outsized()) {
    longest.work += seconds_alone(shapes[item], variant_named(kPerVector), lanes) /
                    static_cast<double>(execution.workers);
  }
  if (plan.shares() > 1) longest.overhead += machine_.launch_seconds;
  return longest;
}

/// The log has the shapes of only the first items, which stand for all.
KernelCost::Seconds KernelCost::on_cpu(const Execution& execution) const {
  Seconds sum;
  for_each_chunk(std::span(log_.shapes), execution.firing,
                 [&](std::span<const Shape> shapes) { sum += of_firing(shapes, execution); });
  const double factor = static_cast<double>(log_.items) / static_cast<double>(log_.shapes.size());
  return {factor * sum.work, factor * sum.overhead};
}

/// One thread does the planning while the others wait, except that each sorts its own windows.
double KernelCost::planning_seconds(const Execution& execution) const {
  const auto items = static_cast<double>(log_.items);
  const Binning binning = sized_ ? execution.schedule.binning : binning::None{};
  const std::size_t sorters =
      std::holds_alternative<binning::Windowed>(binning) ? execution.workers : 1;
  return std::ceil(items / static_cast<double>(execution.firing)) * machine_.firing_seconds +
         items * machine_.binning_seconds[binning.index()] / static_cast<double>(sorters) +
         (execution.workers > 1 ? items * machine_.balancing_seconds : 0);
}

/// Each time the module runs, it uploads its items, and then plans, computes and returns them in a
/// few kernel launches.
double KernelCost::on_gpu(const Execution& execution) const {
  constexpr double kLaunchesInAFiring = 4;
  const Variant& variant = variant_named(execution.schedule.variant);
  double sampled = 0;
  for (const Shape shape : log_.shapes) {
    const double bytes = 8.0 * (1.0 * shape.length + shape.width);
    sampled += demand_of(variant, shape).operations / machine_.gpu->operations_per_second +
               bytes / machine_.gpu->bytes_per_second;
  }
  const auto items = static_cast<double>(log_.items);
  const double firings = std::ceil(items / static_cast<double>(execution.firing));
  return sampled * items / static_cast<double>(log_.shapes.size()) +
         kLaunchesInAFiring * firings * machine_.gpu->launch_seconds;
}

}  // namespace weft
