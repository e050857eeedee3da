// What one block does for one step: it calls the stage on its share of the input, and writes a tile
// for each channel. Only .cu files include this.
//
// Threads emit in parallel, yet each channel must carry its items in the order of the inputs. So
// each thread first keeps its outputs in scratch memory, and a prefix sum of their numbers then
// gives their places in the tile.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>

#include <weft/pipeline/gpu_share.hpp>
#include <weft/pipeline/stage_shapes.hpp>

namespace weft::cuda::detail {

/// Where a block puts its outputs.
struct BlockOutputs {
  BlockArrays& arrays;
  BytePool& pool;
  const StepSetup& step;

  WEFT_DEVICE Tile& tile(std::size_t channel) const {
    return step.outputs[channel * gridDim.x + blockIdx.x];
  }

  template <class T>
  WEFT_DEVICE std::span<T> allocate(std::size_t count) const {
    return arrays.allocate_in<T>(pool, count);
  }

  /// Makes an array from `allocate` the block's tile.
  template <class T>
  WEFT_DEVICE void publish(std::size_t channel, std::span<T> items) const {
    if (items.empty()) return;
    Tile made{items.data(), items.size()};
    if constexpr (Element<T>) {
      made.first_key = family_key(items.front());
      made.last_key = family_key(items.back());
      made.in_order = arrays.all_of(items.size() - 1, [&](std::size_t i) {
        return family_key(items[i]) <= family_key(items[i + 1]);
      });
    }
    if (threadIdx.x != 0) return;
    tile(channel) = made;
    atomicAdd(&step.totals->emitted[channel], static_cast<unsigned long long>(items.size()));
  }

  /// Publishes the arrays end to end. A whole warp copies each, unless they are short.
  template <class T>
  WEFT_DEVICE void publish_all(std::size_t channel, std::span<const std::span<T>> parts) const {
    const std::span starts =
        arrays.starts_of(parts.size(), [&](std::size_t i) { return parts[i].size(); });
    const std::span items = allocate<T>(starts[parts.size()]);
    const unsigned lane_bits = items.size() < 8 * parts.size() ? 0 : 5;
    arrays.for_each(parts.size() << lane_bits, [&](std::size_t lane) {
      const std::size_t part = lane >> lane_bits;
      WEFT_UNROLL_NEVER
      for (std::size_t i = lane - (part << lane_bits); i < parts[part].size(); i += 1U << lane_bits)
        items[starts[part] + i] = parts[part][i];
    });
    publish(channel, items);
  }
};

/// One thread's emitter for one channel.
template <class T>
struct Emitter {
  BytePool* pool;
  std::span<std::span<T>> of_calls;  ///< the outputs of each of the block's calls
  std::span<T> room;
  std::size_t first = 0;  ///< where the running call's outputs start in `room`
  std::size_t end = 0;

  /// `per_call` is a guess at the number of outputs of a call.
  WEFT_DEVICE static Emitter for_calls(BlockArrays& arrays, std::size_t calls,
                                       std::size_t per_call) {
    const std::size_t threads = std::min<std::size_t>(calls, blockDim.x);
    const std::size_t each = (calls + blockDim.x - 1) / blockDim.x * per_call;
    const std::span rooms = arrays.allocate<T>(threads * each);
    return {arrays.scratch(), arrays.allocate<std::span<T>>(calls),
            threadIdx.x < threads ? rooms.subspan(threadIdx.x * each, each) : std::span<T>()};
  }

  WEFT_DEVICE void operator()(const T& item) {
    if (end == room.size()) {
      room = moved_to_larger(*pool, room, first);
      end -= first;
      first = 0;
    }
    room[end++] = item;
  }

  /// Returns the number of the call's outputs.
  WEFT_DEVICE std::size_t end_call(std::size_t call) {
    of_calls[call] = room.subspan(first, end - first);
    first = end;
    return of_calls[call].size();
  }

  /// The outputs of earlier calls stay where they are.
  [[gnu::noinline]] __device__ static std::span<T> moved_to_larger(BytePool& pool,
                                                                   std::span<T> full,
                                                                   std::size_t first) {
    const std::size_t size = std::max(2 * full.size(), 256 / sizeof(T) + 1);
    const std::size_t offset = pool.claim(BytePool::aligned(size * sizeof(T)));
    const std::span larger(reinterpret_cast<T*>(pool.data + offset), size);
    WEFT_UNROLL_NEVER
    for (std::size_t i = first; i < full.size(); ++i) larger[i - first] = full[i];
    return larger;
  }
};

/// Makes `call(i, scratch, emit...)` for each i below `count`, and publishes what they emit. They
/// are made in the given order, unless that is empty.
template <std::size_t kMaxOutputs, class... Items, class Call, std::size_t... kChannel>
WEFT_DEVICE void make_calls(const BlockOutputs& outputs, std::size_t count,
                            std::span<const ItemIndex> order, Call call,
                            std::index_sequence<kChannel...> /*all*/) {
  BlockArrays& arrays = outputs.arrays;
  std::tuple<Emitter<Items>...> emitters{
      Emitter<Items>::for_calls(arrays, count, kMaxOutputs < 4 ? kMaxOutputs : 4)...};
  ScratchSpace scratch(arrays.scratch());
  arrays.for_each_balanced(count, [&](std::size_t position) {
    const std::size_t i = order.empty() ? position : order[position];
    scratch.reset();
    if (!call(i, scratch, std::get<kChannel>(emitters)...)) arrays.stop(kStageFailed);
    if (((std::get<kChannel>(emitters).end_call(i) > kMaxOutputs) || ...))
      arrays.stop(kTooManyOutputs);
  });
  (outputs.publish_all<Items>(kChannel, std::get<kChannel>(emitters).of_calls), ...);
}

/// The families of the block's expected parents, and then the others that have elements.
template <class In>
WEFT_DEVICE std::span<const FamilyOf<In>> families_in(BlockArrays& arrays, const Share<In>& share,
                                                      std::uint32_t expected_parents) {
  const std::span items = share.items;
  const auto parent_of = [&](std::size_t i) { return parent_in(family_key(items[i])); };
  const std::span firsts = arrays.select(items.size(), [&](std::size_t i) {
    return parent_of(i) >= expected_parents && (i == 0 || parent_of(i) != parent_of(i - 1));
  });
  return arrays.tabulate<FamilyOf<In>>(share.expected + firsts.size(), [&](std::size_t family) {
    const std::uint32_t parent = family < share.expected
                                     ? share.first_expected + static_cast<std::uint32_t>(family)
                                     : parent_of(firsts[family - share.expected]);
    const std::size_t begin = first_where(std::size_t{0}, items.size(),
                                          [&](std::size_t i) { return parent_of(i) >= parent; });
    const std::size_t end =
        first_where(begin, items.size(), [&](std::size_t i) { return parent_of(i) > parent; });
    return FamilyOf<In>{parent, items.subspan(begin, end - begin)};
  });
}

/// The GPU's counterpart of CpuTileExecutor, which cpu_arrays.hpp documents.
template <class Out>
struct BlockExecutor {
  BlockArrays& arrays;
  const BlockOutputs& outputs;
  std::span<Out> emitted;

  template <class T>
  WEFT_DEVICE std::pair<std::size_t, std::span<T>> append(ArenaView<T> arena, std::size_t count) {
    const std::span<T> values = arrays.take_from<T>(*arena.pool, count);
    return {values.data() - arena.at(0, 0).data(), values};
  }

  template <class Make>
  WEFT_DEVICE void emit_each(std::size_t count, Make make) {
    const std::span<Out> earlier = emitted;
    emitted = outputs.allocate<Out>(earlier.size() + count);
    arrays.for_each(emitted.size(), [&](std::size_t i) {
      emitted[i] = i < earlier.size() ? earlier[i] : Out(make(i - earlier.size()));
    });
  }
};

// Each shape's work on the block's share. `Items` are the types of the stage's channels.

template <std::size_t kMaxOutputs, class... Items>
struct CallForEachItem {
  template <class S, class In>
  WEFT_DEVICE static void run(const S& stage, const Share<In>& share, const BlockOutputs& outputs) {
    const std::span<const In> items = share.items;
    make_calls<kMaxOutputs, Items...>(
        outputs, items.size(), {},
        [&](std::size_t i, ScratchSpace& /*scratch*/, Emitter<Items>&... emit) {
          return weft::detail::call_stage(stage, items[i], emit...);
        },
        std::index_sequence_for<Items...>{});
  }
};

template <class... Items>
struct CallForEachFamily {
  template <class S, class In>
  WEFT_DEVICE static void run(const S& stage, const Share<In>& share, const BlockOutputs& outputs) {
    BlockArrays& arrays = outputs.arrays;
    const std::span families = families_in(arrays, share, outputs.step.expected_parents);
    std::span<const ItemIndex> order;
    if (arrays.schedule.binned && families.size() > kWarpLanes) {
      order = arrays.binned(families.size(),
                            [&](std::size_t i) { return families[i].elements.size(); });
    }
    make_calls<SIZE_MAX, Items...>(
        outputs, families.size(), order,
        [&](std::size_t i, ScratchSpace& scratch, Emitter<Items>&... emit) {
          return weft::detail::call_stage(stage, FamilyOf<In>(families[i]), scratch, emit...);
        },
        std::index_sequence_for<Items...>{});
  }
};

template <class Out>
struct FireOnTile {
  template <class S, class In>
  WEFT_DEVICE static void run(const S& stage, const Share<In>& share, const BlockOutputs& outputs) {
    BlockExecutor<Out> executor{outputs.arrays, outputs};
    stage.fire(std::span<const In>(share.items), executor);
    outputs.publish(0, executor.emitted);
  }
};

// Only the return types of these are used.
template <class In, class... Channels>
CallForEachItem<1, typename Channels::Item...> block_work_of(const Map<In, Channels...>*);
template <class In, class... Channels>
CallForEachItem<SIZE_MAX, typename Channels::Item...> block_work_of(const Expand<In, Channels...>*);
template <class In, class... Channels>
CallForEachFamily<typename Channels::Item...> block_work_of(const PerParent<In, Channels...>*);
template <class In, class Out>
FireOnTile<Out> block_work_of(const TileStage<In, Out>*);

/// Whether stage S is run by blocks. The others are driven by the host: see gpu_executor.hpp.
template <class S>
concept RunsInBlocks =
    requires(S* stage) { block_work_of(stage); } && !weft::detail::ReturnsRange<S>;

template <class S>
WEFT_DEVICE void run_step(const S& stage, const StepSetup& step, const LaunchSetup& launch,
                          std::uint64_t deadline) {
  BlockArrays arrays(step.schedule, launch.scratch, step.totals, deadline);
  if (threadIdx.x == 0) BlockArrays::start_time() = nanoseconds();
  const BlockOutputs outputs{arrays, launch.totals->queues, step};
  WEFT_UNROLL_NEVER
  for (std::size_t channel = 0; threadIdx.x == 0 && channel < S::kChannels; ++channel)
    outputs.tile(channel) = {};

  const auto share = take_share<typename S::Input>(arrays, step);
  if (!share.items.empty() || share.expected > 0)
    decltype(block_work_of(&stage))::run(stage, share, outputs);
  arrays.sync();
  if (threadIdx.x == 0)
    atomicAdd(&step.totals->nanoseconds,
              static_cast<unsigned long long>(nanoseconds() - BlockArrays::start_time()));
}

}  // namespace weft::cuda::detail
