// The device code that calls a stage for one item or family, and gives it emitters and scratch
// space. gpu_executor.hpp launches it.
#pragma once

#include <cstdint>
#include <span>
#include <tuple>
#include <utility>

#include <weft/cuda/launch.hpp>
#include <weft/pipeline/gpu_launch.hpp>
#include <weft/pipeline/stage_shapes.hpp>

namespace weft::cuda::detail {

/// An emitted item, with what is needed to put it in order.
template <class T>
struct Emitted {
  T item;
  std::uint32_t call;
  std::uint32_t ordinal;  ///< among the items of its call
};

/// Where the threads of a launch put one channel's items.
template <class T>
struct ChannelMemory {
  std::span<Emitted<T>> items;  ///< in the order in which they happen to be emitted
  std::uint64_t* counts;        ///< gets the number of items of each call
};

/// One call's emitter. It counts the items that do not fit, but does not write them.
template <class T>
struct Emitter {
  ChannelMemory<T> channel;
  unsigned long long* total;
  std::uint32_t call;
  std::uint32_t count = 0;

  /// It is portable because the stages that call it are, but only device code runs it.
  WEFT_PORTABLE void operator()(const T& item) {
#if defined(__CUDA_ARCH__) || defined(WEFT_EMULATED_GPU)
    const std::size_t slot = atomicAdd(total, 1ULL);
    if (slot < channel.items.size()) channel.items[slot] = {item, call, count};
    ++count;
#endif
  }
};

/// The body of a loop over i. It makes one `call(i, scratch, emit...)`.
template <class Call, class... Items>
struct CallWithEmitters {
  Call call;
  std::tuple<ChannelMemory<Items>...> channels;
  LaunchTotals<sizeof...(Items)>* totals;
  ScratchSpace scratch;

  WEFT_DEVICE void operator()(std::uint32_t i) { run(i, std::index_sequence_for<Items...>{}); }

  template <std::size_t... kChannel>
  WEFT_DEVICE void run(std::uint32_t i, std::index_sequence<kChannel...> /*all*/) {
    std::tuple emitters{
        Emitter<Items>{std::get<kChannel>(channels), &totals->emitted[kChannel], i}...};
    scratch.reset();
    if (!call(i, scratch, std::get<kChannel>(emitters)...)) {
      atomicMax(&totals->fault, unsigned{kStageFailed});
    }
    (close(std::get<kChannel>(emitters)), ...);
  }

  template <class T>
  WEFT_DEVICE void close(const Emitter<T>& emitter) const {
    emitter.channel.counts[emitter.call] = emitter.count;
    if (emitter.count > Call::kMaxOutputs) atomicMax(&totals->fault, unsigned{kTooManyOutputs});
  }
};

/// Calls a Map or Expand stage on item i.
template <class S, std::uint64_t kMax>
struct ItemCall {
  static constexpr std::uint64_t kMaxOutputs = kMax;

  S stage;
  const typename S::Input* items;

  template <class... Emitters>
  WEFT_DEVICE bool operator()(std::uint32_t i, ScratchSpace& /*scratch*/,
                              Emitters&... emitters) const {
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
  static constexpr std::uint64_t kMaxOutputs = UINT64_MAX;

  S stage;
  In* elements;
  const std::uint64_t* starts;
  /// If this is not 0, there is a family for every parent. The empty ones from here on are skipped.
  std::size_t expected_parents;

  template <class... Emitters>
  WEFT_DEVICE bool operator()(std::uint32_t i, ScratchSpace& scratch, Emitters&... emitters) const {
    const std::span<In> own(elements + starts[i], elements + starts[i + 1]);
    if (own.empty() && i >= expected_parents) return true;
    const auto parent = own.empty() ? i : static_cast<std::uint32_t>(own.front().parent);
    return weft::detail::call_stage(stage, FamilyOf<In>{parent, own}, scratch, emitters...);
  }
};

}  // namespace weft::cuda::detail
