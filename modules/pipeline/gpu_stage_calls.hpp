// The device code that calls a stage for one item or family, and gives it emitters.
// gpu_executor.hpp launches it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>

#include <weft/cuda/algorithms.hpp>
#include <weft/cuda/plan.hpp>
#include <weft/pipeline/stage_shapes.hpp>

namespace weft::cuda::detail {

/// What a thread reports if something went wrong. The host sees the maximum over all threads.
enum StageFault : unsigned { kTooManyOutputs = 1, kStageFailed = 2 };

/// Where the threads of a launch put one channel's items.
struct ChannelMemory {
  void* items = nullptr;
  /// Call i has the room from starts[i] to starts[i + 1]. If this is null, items are only counted.
  const std::uint64_t* starts = nullptr;
  std::uint64_t* counts = nullptr;  ///< gets the number of items of each call, unless it is null
};

/// One thread's emitter. It counts the items that do not fit, but does not write them.
template <class T>
struct BoundedEmitter {
  T* items = nullptr;
  std::uint64_t room = 0;
  std::uint64_t count = 0;

  constexpr void operator()(const T& item) {
    if (count < room) items[count] = item;
    ++count;
  }
};

/// The body of a loop over i. It makes one `call(i, emit...)`.
template <class Call, class... Items>
struct CallWithEmitters {
  Call call;
  std::array<ChannelMemory, sizeof...(Items)> channels;
  unsigned* faults;

  __device__ void operator()(std::size_t i) const { run(i, std::index_sequence_for<Items...>{}); }

  template <std::size_t... kChannel>
  WEFT_DEVICE void run(std::size_t i, std::index_sequence<kChannel...> /*all*/) const {
    std::tuple<BoundedEmitter<Items>...> emitters{open<Items>(channels[kChannel], i)...};
    if (!call(i, std::get<kChannel>(emitters)...)) atomicMax(faults, unsigned{kStageFailed});
    (close(channels[kChannel], i, std::get<kChannel>(emitters)), ...);
  }

  template <class T>
  WEFT_DEVICE static BoundedEmitter<T> open(const ChannelMemory& channel, std::size_t i) {
    if (channel.starts == nullptr) return {};
    return {static_cast<T*>(channel.items) + channel.starts[i],
            channel.starts[i + 1] - channel.starts[i]};
  }

  template <class T>
  WEFT_DEVICE void close(const ChannelMemory& channel, std::size_t i,
                         const BoundedEmitter<T>& emitter) const {
    if (channel.counts != nullptr) channel.counts[i] = emitter.count;
    if (channel.starts != nullptr && emitter.count > emitter.room) {
      atomicMax(faults, unsigned{kTooManyOutputs});
    }
  }
};

/// What a Plan needs to know of the threads that share an item, if each thread works alone.
struct SingleThread {
  constexpr unsigned crew_size() const { return 1; }
  constexpr unsigned crew_max(unsigned value) const { return value; }
};

/// Each thread calls `visit` on the items that a Plan gives it.
template <class Visit>
__global__ void visit_planned(Work work, Visit visit) {
  SingleThread team;
  work.for_each_run(team, [&](std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t position = begin; position < end; ++position) visit(work.item_at(position));
  });
}

/// Calls a Map or Expand stage on item i.
template <class S>
struct ItemCall {
  S stage;
  const typename S::Input* items;

  template <class... Emitters>
  WEFT_DEVICE bool operator()(std::size_t i, Emitters&... emitters) const {
    return weft::detail::call_stage(stage, items[i], emitters...);
  }
};

/// Returns the range of item i of an Expand stage.
template <class S>
struct RangeCall {
  S stage;
  const typename S::Input* items;

  constexpr auto operator()(std::size_t i) const { return stage(items[i]); }
};

/// Calls a PerParent stage on family i.
template <class S>
struct FamilyCall {
  using In = typename S::Input;

  S stage;
  In* elements;
  const std::uint64_t* starts;
  typename S::Scratch* scratch = nullptr;
  const std::uint64_t* scratch_starts = nullptr;

  WEFT_DEVICE std::span<In> family(std::size_t i) const {
    return {elements + starts[i], elements + starts[i + 1]};
  }

  WEFT_DEVICE Needs needs(std::size_t i) const {
    return stage.needs(std::span<const In>(family(i)));
  }

  template <class... Emitters>
  WEFT_DEVICE bool operator()(std::size_t i, Emitters&... emitters) const {
    const std::span<typename S::Scratch> own(scratch + scratch_starts[i],
                                             scratch + scratch_starts[i + 1]);
    return weft::detail::call_stage(stage, family(i), own, emitters...);
  }
};

}  // namespace weft::cuda::detail
