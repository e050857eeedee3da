#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include <weft/core/kernel.hpp>
#include <weft/cpu/parallel.hpp>
#include <weft/cpu/plan.hpp>
#include <weft/cpu/shape_log.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft {
namespace detail {

template <DivisibleKernel K>
void join_parts(const K& kernel, const Plan& plan,
                std::vector<std::vector<typename K::Part>>& parts_of_share) {
  std::vector<typename K::Part> parts;
  for (std::size_t share = 0; share < plan.shares(); ++share) {
    auto part = parts_of_share[share].begin();
    for (const Plan::ItemPiece& piece : plan.pieces(share)) {
      parts.push_back(std::move(*part++));
      if (piece.end < kernel.shape(piece.item).length) continue;
      kernel.join(piece.item, parts);
      parts.clear();
    }
  }
}

/// Runs the items in their own order on this thread, with no Plan and no allocation.
template <Kernel K>
Counters run_in_order(const K& kernel, const Schedule& schedule) {
  Counters counters{.items = kernel.size()};
  std::array<ItemIndex, 1024> order;
  for (std::size_t begin = 0; begin < kernel.size(); begin += order.size()) {
    const std::span items = std::span(order).first(std::min(order.size(), kernel.size() - begin));
    std::iota(items.begin(), items.end(), static_cast<ItemIndex>(begin));
    kernel.run(items, schedule, counters);
  }
  return counters;
}

/// Runs the items under `windowed` on this thread, with no array as long as the batch.
template <SizedKernel K>
Counters run_in_windows(const K& kernel, const Schedule& schedule, std::uint64_t step_bytes) {
  const auto& strategy = std::get<binning::Windowed>(schedule.binning);
  Counters counters{.items = kernel.size()};
  std::vector<Shape> shapes;
  for (std::size_t first = 0; first < kernel.size(); first += shapes.size()) {
    shapes.resize(std::min(kWindowedStretch, kernel.size() - first));
    for (std::size_t i = 0; i < shapes.size(); ++i) shapes[i] = kernel.shape(ItemIndex(first + i));
    kernel.run(windowed_order(strategy, shapes, ItemIndex(first), step_bytes), schedule, counters);
  }
  return counters;
}

}  // namespace detail

/// Computes every item of a kernel exactly once, on the threads of the current oneTBB arena.
template <Kernel K>
Counters execute(const K& kernel, const Schedule& schedule = {}) {
  if (!schedule.fused) {
    static const std::vector<Variant> variants = K::variants();
    schedule.check(variants);
  } else if (schedule.variant_from.empty() && schedule.shape_log == nullptr) {
    return detail::run_in_order(kernel, schedule);
  }
  const ShapeLog::Timer whole(schedule.shape_log, &ShapeLog::seconds);
  const std::size_t workers = tbb::this_task_arena::max_concurrency();
  Plan::Costs costs{.grain = schedule.grain.value_or(K::kGrain),
                    .divisible = DivisibleKernel<K>,
                    .threaded = ThreadedKernel<K>};
  if constexpr (requires { K::kOverhead; }) costs.overhead = K::kOverhead;
  if constexpr (requires { K::kStepBytes; }) costs.step_bytes = K::kStepBytes;
  std::vector<Shape> shapes;
  if constexpr (SizedKernel<K>) {
    if (Plan::needs_only_windows(kernel.size(), schedule, workers)) {
      return detail::run_in_windows(kernel, schedule, costs.step_bytes);
    }
    shapes.resize(Plan::reads_shapes(schedule, workers) ? kernel.size() : 0);
    for_each_item(shapes.size(), [&](std::size_t i) { shapes[i] = kernel.shape(ItemIndex(i)); });
  }
  if (schedule.shape_log != nullptr) schedule.shape_log->add(kernel.size(), shapes, costs);
  const Plan plan(kernel.size(), shapes, schedule, costs, workers);

  const ShapeLog::Timer after_planning(schedule.shape_log, &ShapeLog::kernel_seconds);
  std::vector<Counters> counters(plan.shares());
  const auto run_whole_items = [&](std::size_t share) {
    Counters own;  // local, because adjacent entries of `counters` share a cache line
    plan.for_each_bin(share, [&](ItemList items, const Schedule& bin_schedule) {
      kernel.run(items, bin_schedule, own);
    });
    counters[share] = own;
  };
  if constexpr (DivisibleKernel<K>) {
    std::vector<std::vector<typename K::Part>> parts(plan.shares());
    for_each_task(plan.shares(), [&](std::size_t share) {
      run_whole_items(share);
      for (const auto [item, begin, end] : plan.pieces(share)) {
        parts[share].push_back(kernel.run_part(item, begin, end, schedule, counters[share]));
      }
    });
    detail::join_parts(kernel, plan, parts);
  } else {
    for_each_task(plan.shares(), run_whole_items);
  }

  Counters total{.items = kernel.size()};
  for (const Counters& share : counters) total += share;
  if constexpr (ThreadedKernel<K>) {
    for (const ItemIndex item : plan.outsized()) kernel.run_on_threads(item, schedule, total);
  }
  return total;
}

}  // namespace weft
