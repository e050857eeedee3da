// A loop on the GPU that follows a schedule's binning and balancing. Only .cu files include this.
#pragma once

#include <algorithm>
#include <cstdint>

#include <weft/cuda/algorithms.hpp>
#include <weft/cuda/plan.hpp>

namespace weft::cuda {
namespace detail {

/// What a Plan needs to know of the threads that share an item, if each thread works alone.
struct SingleThread {
  constexpr unsigned crew_size() const { return 1; }
  constexpr unsigned crew_max(unsigned value) const { return value; }
};

/// Each thread calls its own copy of `visit` on the items that a Plan gives it.
template <class Visit>
__global__ void visit_planned(Work work, Visit visit) {
  SingleThread team;
  work.for_each_run(team, [&](std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t position = begin; position < end; ++position) visit(work.item_at(position));
  });
}

}  // namespace detail

/// Calls `visit(i)` for each i below `count`, with a thread for each call. If `shapes` is not null,
/// it has the size of each call, by which the schedule bins and balances them.
template <class Visit>
void for_each_planned(Stream& stream, std::size_t count, const Shape* shapes, Schedule schedule,
                      const Visit& visit) {
  expect_indexable(count);
  if (count == 0) return;
  const unsigned threads = warps_in_block(schedule) * kWarpLanes;
  const auto blocks = static_cast<unsigned>(std::min<std::size_t>(
      (count + threads - 1) / threads, std::size_t{stream.gpu().multiprocessors()} * 64));
  // With a thread for each call there is nothing to balance, and empty shares would idle lanes.
  if (std::size_t{blocks} * threads >= count) schedule.balancing = balancing::Static{};
  const Plan plan(stream, {count, shapes}, schedule, {std::size_t{blocks} * threads});
  launch(stream, detail::visit_planned<Visit>, {blocks, threads}, plan.work(), visit);
}

}  // namespace weft::cuda
