// Stages that are written once, and run on the CPU and on a GPU. For example:
//
//   struct Sieve : weft::Map<int, Channel<int, "even">, Channel<int, "odd">> {
//     constexpr void operator()(int n, auto& even, auto& odd) const {
//       n % 2 == 0 ? even(n) : odd(n);
//     }
//   };
//
//   registry.add("sieve", weft::stage_entry<Sieve>());  // cpu_executor.hpp
//   weft::cuda::add_gpu_stage<Sieve>(registry);         // gpu_executor.hpp, in a .cu file
//
// A stage derives from one of the five shapes below. Its call operator gets one emitter for each
// channel, is constexpr or WEFT_PORTABLE, and does not throw or use the heap. Given the same
// input, it emits the same items in the same order on both devices, apart from indexes into arenas.
// A stage may also have these members:
//
//   using Context = C;                   The graph's context, which must then be a C*.
//   using Columns = Uses<...>;           The columns and arenas that it uses: see columns.hpp.
//   S(Context&, auto& memory)            Runs on the host before each firing. It gets the arrays
//                                        that the stage needs from `memory`: see HostMemory.
//   static void preload(Context&, auto& memory)
//                                        Runs when a graph puts the stage on a GPU. It makes large
//                                        arrays resident before any batch takes up their room.
//   static constexpr std::string_view kFailure
//                                        The call operator then returns a bool. If that is false,
//                                        the graph throws an Error with this message.
//   static std::vector<Variant> variants()
//                                        The settings that a design may give it.
//   static constexpr bool kSizesKnown    False if binning has no effect on the stage's kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include <weft/core/error.hpp>
#include <weft/core/items.hpp>
#include <weft/core/portable.hpp>
#include <weft/pipeline/aggregate.hpp>
#include <weft/pipeline/columns.hpp>
#include <weft/pipeline/scratch.hpp>

namespace weft {
namespace detail {

/// The one variant of a stage. It excludes the strategies that the executors do not follow.
inline Variant stage_variant(bool has_sizes) {
  Variant variant{kPerLane, without_compaction("a stage is scalar code")};
  if (has_sizes) return variant;
  constexpr std::string_view kNoSizes = "the sizes of its items are not known";
  for (const std::string_view binning : {"sorted", "geometric", "exact", "windowed"}) {
    variant.exclusions.push_back({"binning", binning, kNoSizes});
  }
  for (const std::string_view balancing : {"stealing", "equal_cost", "merge_path"}) {
    variant.exclusions.push_back({"balancing", balancing, kNoSizes});
  }
  return variant;
}

template <class In, class... Channels>
struct StageShape {
  using Input = In;
  using Context = NoContext;
  using Columns = Uses<>;
  static constexpr std::size_t kChannels = sizeof...(Channels);

  static std::vector<Variant> variants() { return {stage_variant(false)}; }
};

template <class S>
typename S::Context& stage_context(const std::any& given) {
  if constexpr (std::is_same_v<typename S::Context, NoContext>) {
    static NoContext none;
    return none;
  } else {
    return required_context<typename S::Context>(given);
  }
}

template <class S, class Memory>
S make_stage(typename S::Context& context, Memory& memory) {
  static_assert(std::is_trivially_copyable_v<S>, "a stage is copied to the GPU byte by byte");
  if constexpr (std::is_default_constructible_v<S>) {
    return S{};
  } else {
    return S(context, memory);
  }
}

template <class S>
concept MayFail = requires { S::kFailure; };

template <class S>
concept ReturnsRange =
    requires(const S& stage, const typename S::Input& item) { stage(item).size(); };

/// Calls the stage, and returns false if it reports a failure.
template <class S, class... Arguments>
WEFT_PORTABLE bool call_stage(const S& stage, Arguments&&... arguments) {
  if constexpr (MayFail<S>) {
    return stage(static_cast<Arguments&&>(arguments)...);
  } else {
    static_assert(std::is_void_v<decltype(stage(static_cast<Arguments&&>(arguments)...))>,
                  "a stage that returns whether it succeeded needs a kFailure");
    stage(static_cast<Arguments&&>(arguments)...);
    return true;
  }
}

template <class S>
[[noreturn]] void throw_failure() {
  if constexpr (MayFail<S>) throw Error("{}", std::string_view(S::kFailure));
  throw Error("{} failed", type_name(typeid(S)));
}

template <class S>
[[noreturn]] void throw_too_many_outputs() {
  throw Error("{} emitted more items than it may", type_name(typeid(S)));
}

}  // namespace detail

/// `stage(item, emit...)` is called once for each item, and emits at most one item on each channel.
/// It may write array elements that no other item of the firing reads or writes.
template <class In, class... Channels>
struct Map : detail::StageShape<In, Channels...> {};

/// `stage(item, emit...)` is called once for each item, and emits any number of items. It may write
/// what a Map may.
///
/// A stage with one channel may instead have a `stage(item)` that returns its outputs as a range:
/// anything with `size()` and `operator[]`. A GPU then has a thread for each output, so that one
/// large item delays nothing, and the outputs need not all fit in its memory at once. Such a stage
/// must write nothing, since a GPU calls it again for each output.
template <class In, class... Channels>
struct Expand : detail::StageShape<In, Channels...> {};

/// All the elements of a batch that have one parent, in the order in which an Aggregate gathers
/// them.
template <class T>
struct FamilyOf {
  std::uint32_t parent;
  std::span<T> elements;
};

/// `stage(family, scratch, emit...)` is called once for each family, with an empty ScratchSpace. It
/// may overwrite the elements, and array elements that belong to this parent. It may also have:
///
///   static std::size_t expected_parents(const Context&)
///                          It is called for the parents below this number even with no elements.
///   using PrepareOnCpu = P;
///                          On the CPU, `P{}(elements)` first sees many whole families at once. It
///                          may do some of the stage's work faster, but must change no result.
///
/// An `ordinal`, if the elements have one, is unsigned and has at most 32 bits.
///
/// On a GPU one thread works on a family, and `binning` and `balancing` deal a block's families to
/// its threads by their numbers of elements. On the CPU the graph's thread takes them in order.
template <Element In, class... Channels>
struct PerParent : detail::StageShape<In, Channels...> {
  struct PrepareOnCpu {
    void operator()(std::span<In> /*families*/) const {}
  };

  static std::vector<Variant> variants() { return {detail::stage_variant(true)}; }
  static std::size_t expected_parents(const auto& /*context*/) { return 0; }
};

/// A stage that works on many items at once, usually to prepare the arguments of a write-once
/// kernel and to emit its results. In place of a call operator it has
///
///   template <class Executor>
///   WEFT_PORTABLE void fire(std::span<const In> items, Executor& executor) const;
///
/// On the CPU that gets the items of a firing. On a GPU all the threads of a block run it together,
/// on the block's share. So they must all make the same calls of the executor, and only the bodies
/// of its loops may write. An executor has the members of CpuTileExecutor, in cpu_arrays.hpp.
template <class In, class Out>
struct TileStage : detail::StageShape<In, Channel<Out>> {};

/// A stage like a TileStage whose steps the host directs, at the cost of waiting for a GPU. It can
/// launch kernels of its own, do part of its work on the host, and emit more items than fit in a
/// GPU's memory. It has the host function
///
///   template <class Executor>
///   static void fire(std::span<const In> items, Context& context, Executor& executor);
///
/// The items and all the executor's arrays are in the device's memory, so only its loops and
/// kernels may touch them. A loop's body is a `[=] WEFT_PORTABLE(std::size_t i)` lambda. An
/// executor has the members of CpuExecutor, in cpu_arrays.hpp.
template <class In, class Out>
struct ArrayStage : detail::StageShape<In, Channel<Out>> {
  /// If a stage sets this, each firing has whole families, in the order of their parents.
  static constexpr bool kWholeFamilies = false;
};

}  // namespace weft
