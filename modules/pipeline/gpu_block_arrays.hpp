// The arrays and loops that one block of a GPU uses for its share of a firing. Only .cu files
// include this.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <type_traits>

#include <weft/cuda/write_once.hpp>
#include <weft/pipeline/flat_arrays.hpp>
#include <weft/pipeline/gpu_step.hpp>

namespace weft::cuda {

/// To run write-once kernel K in a TileStage, a .cu file includes K's lane half, and gives this
/// template a specialisation whose `type` is that half:
///
///   template <>
///   struct weft::cuda::LanesOf<my::Kernel> : std::type_identity<my::on_gpu::KernelLanes> {};
///
/// For a LaneWork of the lane kernel K, the type is WorkProgram<K>.
template <class K>
struct LanesOf;

/// The counterpart of CpuArrays, which documents what the two share. Unless a member says
/// otherwise, all the block's threads must call it together with the same arguments, and it ends
/// with a barrier.
///
/// If any thread has exited, as one does that finds a pool full, all the others exit at the next
/// barrier. So no thread reads what another has left unwritten.
class BlockArrays {
  struct alignas(16) Shared {
    std::uint64_t sums[kMaxThreads];
    /// The last two allocations. Thread 0 writes one while other threads may still read the other.
    std::byte* claimed[2];
    unsigned next_item;
    std::uint64_t start_time;
  };

 public:
  /// The bytes of shared memory that a block needs.
  static constexpr std::size_t kSharedBytes = sizeof(Shared);

  /// `deadline` is a time of `nanoseconds()`, or 0 for none.
  WEFT_DEVICE BlockArrays(BlockSchedule own_schedule, BytePool* scratch, detail::StepTotals* totals,
                          std::uint64_t deadline)
      : schedule(own_schedule), scratch_(scratch), totals_(totals), deadline_(deadline) {}

  const BlockSchedule schedule;

  /// Where thread 0 keeps the time at which a step began, so that it takes no registers.
  WEFT_DEVICE static std::uint64_t& start_time() { return shared_memory<Shared>()->start_time; }

  WEFT_DEVICE void sync() const {
    if (!holds_in_all_threads(!stopped_)) exit_thread();
  }

  /// Takes an array that is not initialised from a pool.
  template <class T>
  WEFT_DEVICE std::span<T> take_from(BytePool& pool, std::size_t count) {
    turn_ = !turn_;
    std::byte*& claimed = shared_memory<Shared>()->claimed[turn_];
    if (threadIdx.x == 0) claimed = pool.data + pool.claim(count * sizeof(T));
    sync();
    return {reinterpret_cast<T*>(claimed), count};
  }

  /// The array lasts until the launch ends.
  template <class T>
  WEFT_DEVICE std::span<T> allocate(std::size_t count) {
    return allocate_in<T>(*scratch_, count);
  }

  /// The pool must be used only in multiples of BytePool::kAlignment. Idle lanes read element 0, so
  /// even an empty array has one.
  template <class T>
  WEFT_DEVICE std::span<T> allocate_in(BytePool& pool, std::size_t count) {
    static_assert(std::is_trivially_copy_constructible_v<T> && alignof(T) <= BytePool::kAlignment);
    const std::size_t bytes = BytePool::aligned(std::max<std::size_t>(count, 1) * sizeof(T));
    return {reinterpret_cast<T*>(take_from<std::byte>(pool, bytes).data()), count};
  }

  /// Returns the exclusive prefix sums of `size(i)`: `count + 1` values, of which the last is the
  /// total.
  template <class Size>
  WEFT_DEVICE std::span<const std::uint64_t> starts_of(std::size_t count, Size size) {
    const std::span starts = tabulate<std::uint64_t>(
        count + 1, [&](std::size_t i) -> std::uint64_t { return i < count ? size(i) : 0; });
    exclusive_sum(starts);
    return starts;
  }

  template <class T, class Size>
  WEFT_DEVICE FlatArrays<T> allocate_each(std::size_t count, Size size) {
    const std::span starts = starts_of(count, size);
    return {allocate<T>(starts[count]), starts.data()};
  }

  template <class Visit>
  WEFT_DEVICE void for_each(std::size_t count, Visit visit) {
    WEFT_UNROLL_NEVER
    for (std::size_t i = threadIdx.x; i < count; i += blockDim.x) visit(i);
    sync();
  }

  /// The same under the schedule's balancing, for calls that may be long. Thread i starts with call
  /// i.
  template <class Visit>
  WEFT_DEVICE void for_each_balanced(std::size_t count, Visit visit) {
    unsigned& next = shared_memory<Shared>()->next_item;
    if (threadIdx.x == 0) next = blockDim.x;
    sync();
    WEFT_UNROLL_NEVER
    for (std::size_t i = threadIdx.x; i < count && !out_of_time();
         i = schedule.dynamic ? atomicAdd(&next, 1U) : i + blockDim.x) {
      visit(i);
    }
    sync();
  }

  template <class T, class Make>
  WEFT_DEVICE std::span<T> tabulate(std::size_t count, Make make) {
    const std::span<T> values = allocate<T>(count);
    for_each(count, [&](std::size_t i) { values[i] = make(i); });
    return values;
  }

  template <class Predicate>
  WEFT_DEVICE bool all_of(std::size_t count, Predicate holds) const {
    bool own = true;
    WEFT_UNROLL_NEVER
    for (std::size_t i = threadIdx.x; i < count && own; i += blockDim.x) own = holds(i);
    return holds_in_all_threads(own);
  }

  template <class Predicate>
  WEFT_DEVICE std::span<const ItemIndex> select(std::size_t count, Predicate holds) {
    const std::span places = starts_of(count, [&](std::size_t i) { return holds(i) ? 1U : 0U; });
    const std::span chosen = allocate<ItemIndex>(places[count]);
    for_each(count, [&](std::size_t i) {
      if (places[i + 1] > places[i]) chosen[places[i]] = static_cast<ItemIndex>(i);
    });
    return chosen;
  }

  /// Returns each i below `count`. If the schedule bins, they are in four bins for each doubling of
  /// `cost(i)`, the costliest first, and in any order within a bin.
  template <class Cost>
  WEFT_DEVICE std::span<const ItemIndex> binned(std::size_t count, Cost cost) {
    if (!schedule.binned)
      return tabulate<ItemIndex>(count, [](std::size_t i) { return static_cast<ItemIndex>(i); });
    constexpr std::size_t kBins = 4 * 40;
    const auto bin_of = [&](std::size_t i) {
      const std::uint64_t own = cost(i) + 4;
      const int octave = significant_bits(own) - 3;
      return kBins - 1 - std::min<std::size_t>(4 * octave + (own >> octave) - 4, kBins - 1);
    };
    const std::span sizes = tabulate<unsigned>(kBins, [](std::size_t /*bin*/) { return 0U; });
    const std::span places =
        tabulate<unsigned>(count, [&](std::size_t i) { return atomicAdd(&sizes[bin_of(i)], 1U); });
    const std::span starts = starts_of(kBins, [&](std::size_t bin) { return sizes[bin]; });
    const std::span order = allocate<ItemIndex>(count);
    for_each(count, [&](std::size_t i) {
      order[starts[bin_of(i)] + places[i]] = static_cast<ItemIndex>(i);
    });
    return order;
  }

  /// Runs a write-once kernel that has no shapes: see LanesOf. Each warp takes an equal share.
  template <class K>
  WEFT_DEVICE void run(const K& kernel) {
    static_assert(!SizedKernel<K>);
    const typename LanesOf<K>::type on_gpu{kernel};
    const std::size_t share = (kernel.size() + blockDim.x - 1) / blockDim.x * kWarpLanes;
    const std::size_t begin = std::min(threadIdx.x / kWarpLanes * share, kernel.size());
    const Work in_input_order{};
    WarpLanes lanes(on_gpu, in_input_order);
    lanes.queue(static_cast<std::uint32_t>(begin),
                static_cast<std::uint32_t>(std::min(begin + share, kernel.size())));
    // On a warp, `none` and `refill` are `repack` with the thresholds 0 and 1.
    compaction::Repack{schedule.refill_below}(lanes);
    if (threadIdx.x % kWarpLanes == 0) count(lanes.useful_steps, lanes.steps * kWarpLanes);
    sync();
  }

  // Any thread may call the rest by itself.

  /// The pool behind `allocate`.
  WEFT_DEVICE BytePool* scratch() const { return scratch_; }

  /// Adds useful and total lane steps to the module's counters.
  WEFT_DEVICE void count(std::uint64_t useful, std::uint64_t total) const {
    if (total == 0) return;
    atomicAdd(&totals_->useful_lane_steps, static_cast<unsigned long long>(useful));
    atomicAdd(&totals_->total_lane_steps, static_cast<unsigned long long>(total));
  }

  /// Reports a fault to the host. The block ends at the next barrier.
  WEFT_DEVICE void stop(detail::StepFault fault) {
    atomicMax(&totals_->fault, unsigned{fault});
    stopped_ = true;
  }

  /// Whether the launch must end before a display's watchdog ends it. If so, this stops the block.
  /// The threads of a warp may get different answers.
  WEFT_DEVICE bool out_of_time() {
    if (deadline_ == 0 || nanoseconds() < deadline_) return false;
    stop(detail::kTooSlow);
    return true;
  }

 private:
  /// A barrier. A thread that has exited counts as false.
  WEFT_DEVICE static bool holds_in_all_threads(bool own) {
    return static_cast<unsigned>(__syncthreads_count(own)) == blockDim.x;
  }

  /// Each thread sums a range of the values. No thread can exit in here.
  [[gnu::noinline]] __device__ static void exclusive_sum(std::span<std::uint64_t> values) {
    std::uint64_t* const sums = shared_memory<Shared>()->sums;
    const std::size_t length = (values.size() + blockDim.x - 1) / blockDim.x;
    const std::size_t begin = threadIdx.x * length;
    const std::size_t end = std::min(begin + length, values.size());
    std::uint64_t sum = 0;
    WEFT_UNROLL_NEVER
    for (std::size_t i = begin; i < end; ++i) sum += values[i];
    sums[threadIdx.x] = sum;
    __syncthreads();
    sum = 0;
    WEFT_UNROLL_NEVER
    for (unsigned thread = 0; begin < end && thread < threadIdx.x; ++thread) sum += sums[thread];
    WEFT_UNROLL_NEVER
    for (std::size_t i = begin; i < end; ++i) {
      const std::uint64_t value = values[i];
      values[i] = sum;
      sum += value;
    }
    __syncthreads();
  }

  BytePool* scratch_;
  detail::StepTotals* totals_;
  std::uint64_t deadline_;
  bool turn_ = false;
  bool stopped_ = false;
};

}  // namespace weft::cuda
