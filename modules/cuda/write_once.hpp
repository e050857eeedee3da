// The device code behind cuda/execute.hpp. A warp serves as the vector: its threads run one
// compaction strategy in lockstep, and agree on their masks by ballot.
#pragma once

#include <variant>

#include <weft/core/lane_rules.hpp>
#include <weft/cuda/execute.hpp>
#include <weft/cuda/lanes.hpp>
#include <weft/cuda/plan.hpp>
#include <weft/cuda/teams.hpp>

namespace weft::cuda {

template <class K>
class WarpLanes {
 public:
  static constexpr std::size_t kLanes = kWarpLanes;

  unsigned long long useful_steps = 0;
  unsigned long long steps = 0;

  WEFT_INLINE WarpLanes(const K& kernel, const Work& work) : kernel_(kernel), work_(work) {
    if constexpr (requires { state_.fields(); }) {  // a two-part kernel
      static_assert(lanes::StateLayout<typename K::State>::kOneWidth);
    }
  }

  WEFT_INLINE void queue(std::uint32_t begin, std::uint32_t end) {
    next_ = begin;
    end_ = end;
  }
  WEFT_INLINE bool waiting() const { return next_ < end_; }

  /// The n-th free lane takes the n-th waiting item.
  WEFT_INLINE LaneMask fill(LaneMask free) {
    const unsigned place = __popc(static_cast<unsigned>(free) & (own_bit() - 1));
    const bool takes = (free & own_bit()) != 0 && place < end_ - next_;
    if (takes) {
      item_ = work_.item_at(next_ + place);
      state_ = kernel_.start(item_);
    }
    const unsigned filled = __ballot_sync(kWholeWarp, takes);
    next_ += __popc(filled);
    return filled;
  }

  WEFT_INLINE LaneMask step(LaneMask live) {
    const bool done = (live & own_bit()) != 0 && kernel_.step(state_, {true}).raw;
    if (done) kernel_.finish(state_, item_, {true});
    useful_steps += __popc(static_cast<unsigned>(live));
    ++steps;
    return __ballot_sync(kWholeWarp, done);
  }

 private:
  WEFT_INLINE static unsigned own_bit() { return 1U << threadIdx.x % kWarpLanes; }

  const K& kernel_;
  const Work& work_;
  std::uint32_t next_ = 0;
  std::uint32_t end_ = 0;
  ItemIndex item_ = 0;
  typename K::State state_{};
};

template <class K, class Strategy>
__global__ void run_shares(K kernel, Work work, Strategy strategy) {
  const SubWarp warp;
  WarpLanes<K> lanes(kernel, work);
  work.for_each_run(warp, [&](std::uint32_t begin, std::uint32_t end) {
    lanes.queue(begin, end);
    strategy(lanes);
  });
  if (warp.lane() == 0 && lanes.steps > 0) work.count(lanes.useful_steps, lanes.steps * kWarpLanes);
}

template <class K>
Counters run_lanes(Stream& stream, const K& kernel, const Schedule& schedule, const Shape* shapes) {
  constexpr std::uint64_t kGrain = 4 * kWarpLanes;  // enough for a warp's lanes to be refilled
  const auto run_under = [&]<class Strategy>(Strategy strategy) {
    const unsigned warps = warps_in_block(schedule);
    const Grid grid = full_grid(stream.gpu(), run_shares<K, Strategy>, warps * kWarpLanes);
    const Plan plan(stream, {kernel.size(), shapes}, schedule, {grid.blocks * warps, kGrain});
    launch(stream, run_shares<K, Strategy>, grid, kernel, plan.work(), strategy);
    return plan.counters();
  };
  return kernel.size() == 0 ? Counters{} : std::visit(run_under, schedule.compaction);
}

}  // namespace weft::cuda
