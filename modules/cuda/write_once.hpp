// The device's half of cuda/execute.hpp. A warp is the vector: its threads run one compaction
// strategy in step, and agree on their masks by ballot.
#pragma once

#include <type_traits>
#include <variant>

#include <weft/cuda/execute.hpp>
#include <weft/cuda/lanes.hpp>

namespace weft::cuda {

inline constexpr unsigned kWholeWarp = 0xFFFF'FFFF;

template <class K>
class WarpLanes {
 public:
  static constexpr std::size_t kLanes = kWarpLanes;

  unsigned long long useful_steps = 0;
  unsigned long long steps = 0;

  WEFT_INLINE explicit WarpLanes(const K& kernel) : kernel_(kernel) {}

  WEFT_INLINE void queue(std::span<const ItemIndex> items) { waiting_ = items; }
  WEFT_INLINE bool waiting() const { return !waiting_.empty(); }

  /// A lane takes the item whose place in the queue is the number of free lanes below it.
  WEFT_INLINE LaneMask fill(LaneMask free) {
    const auto place =
        static_cast<std::size_t>(__popc(static_cast<unsigned>(free) & (own_bit() - 1)));
    const bool takes = (free & own_bit()) != 0 && place < waiting_.size();
    if (takes) {
      item_ = waiting_[place];
      state_ = kernel_.start(item_);
    }
    const unsigned filled = __ballot_sync(kWholeWarp, takes);
    waiting_ = waiting_.subspan(__popc(filled));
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
  using State = typename K::State;
  using First =
      std::remove_reference_t<std::tuple_element_t<0, decltype(std::declval<State&>().fields())>>;
  using Word = std::conditional_t<sizeof(First) == 4, std::uint32_t, std::uint64_t>;

  WEFT_INLINE static unsigned own_bit() { return 1U << threadIdx.x % kWarpLanes; }

  const K& kernel_;
  std::span<const ItemIndex> waiting_;
  Word item_ = 0;
  State state_{};
};

template <class K, class Strategy>
__global__ void run_shares(K kernel, Work work, Strategy strategy) {
  const bool leads = threadIdx.x % kWarpLanes == 0;
  Progress& progress = work.progress[0];
  WarpLanes<K> lanes(kernel);
  for (;;) {
    const unsigned share =
        __shfl_sync(kWholeWarp, leads ? atomicAdd(&progress.shares_taken, 1U) : 0U, 0);
    if (share + 1 >= work.share_starts.size()) break;
    for (unsigned run = work.share_starts[share]; run < work.share_starts[share + 1]; ++run) {
      lanes.queue(work.order.first(work.run_starts[run + 1]).subspan(work.run_starts[run]));
      strategy(lanes);
    }
  }
  if (!leads) return;
  atomicAdd(&progress.useful_lane_steps, lanes.useful_steps);
  atomicAdd(&progress.total_lane_steps, lanes.steps * kWarpLanes);
}

template <class K>
void enqueue_lanes(const K& kernel, const Work& work, const Schedule& schedule, Stream& stream) {
  std::visit(
      [&]<class Strategy>(Strategy strategy) {
        stream.launch(run_shares<K, Strategy>, work.grid, kernel, work, strategy);
      },
      schedule.compaction);
}

}  // namespace weft::cuda
