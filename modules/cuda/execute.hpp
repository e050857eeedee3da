// Runs a write-once kernel on a GPU. The host bins and balances it as it would for threads, with a
// warp in the place of each; the warps then take the shares from a queue.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <weft/core/kernel.hpp>
#include <weft/cpu/plan.hpp>
#include <weft/cuda/mirror.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft::cuda {

inline constexpr unsigned kWarpLanes = 32;

/// What the warps of a launch count together. These are the types that atomics take.
struct Progress {
  unsigned shares_taken = 0;
  unsigned long long useful_lane_steps = 0;
  unsigned long long total_lane_steps = 0;
};

/// A plan, as arrays. Items of two runs never share a warp's lanes.
struct Work {
  std::span<const ItemIndex> order;
  std::span<const std::uint32_t> run_starts;    ///< in `order`, and last its size
  std::span<const std::uint32_t> share_starts;  ///< among the runs, and last their number
  std::span<Progress> progress;
  Grid grid;
};

/// The build defines it for each kernel. All arrays are on the device.
template <class K>
void enqueue(const K& kernel, const Work& work, const Schedule& schedule, Stream& stream);

/// Computes every item of a kernel whose arrays are on the host, exactly once.
template <Kernel K>
Counters execute(K kernel, const Schedule& schedule = {}) {
  constexpr unsigned kWarpsInBlock = 4;
  constexpr unsigned kBlocksForEachMultiprocessor = 8;
  constexpr std::uint64_t kGrain = 8 * kWarpLanes;  // enough for a warp's lanes to be refilled

  schedule.check(K::variants());
  std::vector<Shape> shapes;
  if constexpr (SizedKernel<K>) {
    for (ItemIndex item = 0; item < kernel.size(); ++item) shapes.push_back(kernel.shape(item));
  }
  const std::size_t most_warps = multiprocessors() * kBlocksForEachMultiprocessor * kWarpsInBlock;
  const Plan plan(kernel.size(), shapes, schedule, {schedule.grain.value_or(kGrain)}, most_warps);

  std::vector<ItemIndex> order;
  std::vector<std::uint32_t> run_starts{0};
  std::vector<std::uint32_t> share_starts{0};
  for (std::size_t share = 0; share < plan.shares(); ++share) {
    plan.for_each_bin(share, [&](ItemList items, const Schedule& /*bin_schedule*/) {
      order.insert(order.end(), items.begin(), items.end());
      run_starts.push_back(static_cast<std::uint32_t>(order.size()));
    });
    share_starts.push_back(static_cast<std::uint32_t>(run_starts.size() - 1));
  }
  const auto blocks =
      static_cast<unsigned>((std::min(plan.shares(), most_warps) - 1) / kWarpsInBlock + 1);
  Progress progress;
  Work work{order, run_starts, share_starts, {&progress, 1}, {blocks, kWarpsInBlock * kWarpLanes}};

  Stream stream;
  Mirror mirror(stream);
  mirror(work.order, work.run_starts, work.share_starts, work.progress);
  kernel.arrays(mirror);
  enqueue(kernel, work, schedule, stream);
  mirror.bring_back();
  return {order.size(), progress.useful_lane_steps, progress.total_lane_steps};
}

}  // namespace weft::cuda
