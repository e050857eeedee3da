// Calls a lane kernel's three functions for a back end, and checks their signatures. Each check has
// a message in the user's terms. The CPU and the GPU both drive a kernel through Calls.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include <weft/lanes/kernel.hpp>

namespace weft::lanes {

/// The most bytes of State that one lane may hold. The CPU keeps some hundreds of them on the
/// stack.
inline constexpr std::size_t kMaxStateBytes = 1024;

struct IsNotNumber {
  template <class T>
  constexpr bool operator()(std::type_identity<T> /*leaf*/) const {
    return !Scalar<T> && !std::is_enum_v<T>;
  }
};

struct IsLaneArray {
  template <class T>
  constexpr bool operator()(std::type_identity<T> /*leaf*/) const {
    return kIsLaneArray<T>;
  }
};

struct IsNotInLanes {
  template <class T>
  constexpr bool operator()(std::type_identity<T> /*leaf*/) const {
    return !NumbersOrTruths<T> && !kIsLaneArray<T>;
  }
};

/// The type of the items on a kernel's channel.
template <class K, std::size_t kChannel = 0>
using OutputOf = std::tuple_element_t<kChannel, typename K::Channels>::Item;

/// The Sink of a kernel that has one output for each item: see Live.
template <class K>
struct OutputSink {
  using Channels = K::Channels;
  static constexpr bool kEmits = false;

  OutputOf<K>* outputs;

  template <std::size_t>
  constexpr void add(ItemIndex item, const OutputOf<K>& output) const {
    outputs[item] = output;
  }
};

template <class K, class B, std::size_t kForm>
struct Calls {
  using L = Types<K, B, kForm>;

  static_assert(
      std::is_trivially_copyable_v<K>,
      "a kernel is copied to a GPU, so it cannot own memory: keep arrays in its Context, and "
      "give the kernel a weft::SharedArray of each");
  static_assert(
      requires { typename K::template State<L>; },
      "a kernel needs `template <class L> struct State`");

  using State = K::template State<L>;

  static_assert(
      !has_leaf<State, IsNotInLanes{}>(),
      "a State holds only lanes: write L::F32 for float, L::U32 for unsigned, L::Mask for "
      "bool, and so on");
  static_assert(B::kLanes > 1 || sizeof(State) <= kMaxStateBytes,
                "a State holds at most 1,024 bytes in each lane");

  /// `items` has an index for each lane.
  static constexpr State start(const K& kernel, const K::Input* inputs, const ItemIndex* items) {
    Addresses<typename K::Input, B> records{};
    for (std::size_t lane = 0; lane < B::kLanes; ++lane) records[lane] = inputs + items[lane];
    const auto input = load<B>(records);
    static_assert(
        requires { kernel.template start<L>(input); },
        "a kernel needs `template <class L> constexpr State<L> start(auto input) const`");
    return kernel.template start<L>(input);
  }

  template <class Sink>
  static constexpr Mask<std::uint32_t, B> step(const K& kernel, State& state,
                                               const Live<B, Sink>& live) {
    if constexpr (requires { kernel.step(state, live); }) {
      return as_mask([&] { return kernel.step(state, live); });
    } else {
      static_assert(
          requires { kernel.step(state); },
          "a kernel needs `template <class L> constexpr auto step(State<L>& state) const`");
      return as_mask([&] { return kernel.step(state); });
    }
  }

  template <class Sink>
  static constexpr void finish(const K& kernel, const State& state, const Live<B, Sink>& live) {
    if constexpr (K::kEmits && requires { kernel.finish(state, live); }) {
      static_assert(std::is_void_v<decltype(kernel.finish(state, live))>,
                    "a kernel with channels emits its outputs, so its finish returns nothing");
      kernel.finish(state, live);
    } else if constexpr (K::kEmits) {
      static_assert(
          !requires(K changed, State own) { changed.finish(own); } &&
              !requires(K changed, State own) { changed.finish(own, live); },
          "a kernel with channels needs `constexpr void finish(const State<L>& state, auto "
          "live) const`, or no finish");
    } else if constexpr (requires { kernel.finish(state, live); }) {
      live.template send<0>(kernel.finish(state, live));
    } else {
      static_assert(
          requires { kernel.finish(state); },
          "a kernel needs `template <class L> constexpr auto finish(const State<L>& state) const`");
      live.template send<0>(kernel.finish(state));
    }
  }

 private:
  static constexpr Mask<std::uint32_t, B> as_mask(auto call_step) {
    using Result = decltype(call_step());
    static_assert(Truths<Result> || std::same_as<Result, bool>,
                  "step must return the lanes that are done, as in `return state.left == 0;`");
    return call_step();
  }
};

/// Runs one item from start to finish, in one lane of the kernel's first form.
template <class K, class Sink>
void run_one(const K& kernel, const typename K::Input* inputs, ItemIndex item, Sink& sink) {
  using OneCall = Calls<K, OneLane, 0>;
  const Value<ItemIndex, OneLane> owner = item;
  const Live<OneLane, Sink> live{true, owner, sink};
  typename OneCall::State state = OneCall::start(kernel, inputs, &item);
  while (OneCall::step(kernel, state, live).bits() == 0) continue;
  OneCall::finish(kernel, state, live);
}

}  // namespace weft::lanes
