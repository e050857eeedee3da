// A loop on the GPU that follows a schedule's binning and balancing. Only .cu files include this.
#pragma once

#include <algorithm>
#include <cstdint>

#include <weft/cuda/algorithms.hpp>
#include <weft/cuda/plan.hpp>

namespace weft::cuda {
namespace detail {

/// Each thread calls its own copy of `visit` on the items of its shares. If `work` has no cuts,
/// each item is a share, and there is a thread for each.
template <class Visit>
__global__ void visit_planned(Work work, std::size_t shares, Visit visit) {
  const bool has_cuts = !work.cuts.empty();
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t share = thread_in_grid(); share < shares;
       share = has_cuts ? threads + atomicAdd(&work.progress->shares_taken, 1U) : shares) {
    const std::size_t end = has_cuts ? work.cuts[share + 1] : share + 1;
    for (std::size_t position = has_cuts ? work.cuts[share] : share; position < end; ++position)
      visit(work.item_at(static_cast<std::uint32_t>(position)));
  }
}

}  // namespace detail

/// Calls `visit(i)` for each i below `count`, with a thread for each call. If `shapes` is not null,
/// it has the size of each call, by which the schedule bins and balances them.
template <class Visit>
void for_each_planned(Stream& stream, std::size_t count, const Shape* shapes,
                      const Schedule& schedule, const Visit& visit) {
  expect_indexable(count);
  if (count == 0) return;
  const unsigned threads = warps_in_block(schedule) * kWarpLanes;
  const auto blocks = static_cast<unsigned>(std::min<std::size_t>(
      (count + threads - 1) / threads, std::size_t{stream.gpu().multiprocessors()} * 64));
  const auto visit_all = [&](const Work& work, std::size_t shares) {
    launch(stream, detail::visit_planned<Visit>, {blocks, threads}, work, shares, visit);
  };
  if (std::size_t{blocks} * threads >= count) {
    // With a thread for each call there is nothing to balance.
    const KeyedItems bins = binned(stream, {count, shapes}, schedule);
    return visit_all({.order = bins.items.data()}, count);
  }
  const Plan plan(stream, {count, shapes}, schedule, {std::size_t{blocks} * threads});
  visit_all(plan.work(), plan.work().cuts.size() - 1);
}

}  // namespace weft::cuda
