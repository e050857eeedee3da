// What a kernel does beyond its own state: it emits items, and writes to the context's arrays. A
// lane that holds no item must do neither, so each of these functions takes the live lanes.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <tuple>

#include <weft/core/channel.hpp>
#include <weft/core/item.hpp>
#include <weft/lanes/arrays.hpp>

namespace weft::lanes {

/// Some of the lanes that hold an unfinished item. `live & mask` picks fewer. The Sink has the
/// kernel's `Channels`, and takes each output as `add<channel>(item, record)`.
template <class B, class Sink>
struct Live {
  Mask<std::uint32_t, B> mask;
  const Value<ItemIndex, B>& items;
  Sink& sink;

  friend constexpr Live operator&(const Live& live, const Mask<std::uint32_t, B>& chosen) {
    return {live.mask & chosen, live.items, live.sink};
  }
  friend constexpr Live operator&(const Mask<std::uint32_t, B>& chosen, const Live& live) {
    return live & chosen;
  }

  template <class Visit>
  constexpr void for_each_lane(Visit visit) const {
    for (std::uint64_t lanes = mask.bits(); lanes != 0; lanes &= lanes - 1) {
      visit(B::kLanes == 1 ? 0 : static_cast<std::size_t>(trailing_zeros(lanes)));
    }
  }

  template <std::size_t kChannel>
  constexpr void send(const auto values) const {
    using Record = std::tuple_element_t<kChannel, typename Sink::Channels>::Item;
    const Value<ItemIndex, B> owners = items;
    for_each_lane([&](std::size_t lane) {
      sink.template add<kChannel>(B::at(owners.pack, lane), lane_of<Record>(values, lane));
    });
  }
};

/// An array of the context that items write to, each to elements of its own.
template <class T>
struct ScatterArray {
  std::span<T> values;
};

/// An array of the context that items add to. Integer sums do not depend on the order.
template <class T>
struct SumArray {
  static_assert(
      std::integral<T> && sizeof(T) >= 4,
      "a SumArray holds integers of 32 or 64 bits: a sum of floats would depend on the design");
  std::span<T> values;
};

namespace detail {

template <class T>
inline constexpr bool kIsLive = false;
template <class B, class Sink>
inline constexpr bool kIsLive<Live<B, Sink>> = true;

template <class T>
constexpr auto expect_live() {
  static_assert(kIsLive<T>,
                "any, emit and scatter take `live & mask`, where `auto live` is the "
                "second parameter of step or finish");
}

template <class... Channels>
consteval std::size_t index_of(std::string_view name, std::type_identity<std::tuple<Channels...>>) {
  const std::array<std::string_view, sizeof...(Channels)> names{Channels::name()...};
  std::size_t index = 0;
  while (index < names.size() && names[index] != name) ++index;
  return index;
}

template <class T>
WEFT_PORTABLE void add_atomically(T& total, T more) {
#ifdef __CUDA_ARCH__
  using Word = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
  atomicAdd(reinterpret_cast<Word*>(&total), static_cast<Word>(more));
#else
  std::atomic_ref(total).fetch_add(more, std::memory_order_relaxed);
#endif
}

template <class T, class Index, class B>
constexpr void for_each_element(const auto& live, std::span<T> array, const Value<Index, B>& index,
                                auto visit) {
  expect_live<std::remove_cvref_t<decltype(live)>>();
  static_assert(std::integral<Index>, "an index must be an integer: use convert<int>(value)");
  const auto places = B::scalars(index.pack);
  live.for_each_lane([&](std::size_t lane) {
    const auto place = static_cast<std::size_t>(places[lane]);
    if (place < array.size()) visit(array[place], lane);
  });
}

}  // namespace detail

/// Whether there is any such lane. It lets a kernel skip work, or loop, for all its lanes at once.
template <class Lanes>
constexpr bool any(const Lanes& live) {
  detail::expect_live<Lanes>();
  return live.mask.bits() != 0;
}

/// Emits an item from each of these lanes. The values are the item, or else its members.
template <Name kChannel, class Lanes, class... Values>
constexpr void emit(const Lanes& live, const Values&... values) {
  detail::expect_live<Lanes>();
  using Sink = std::remove_reference_t<decltype(live.sink)>;
  static_assert(Sink::kEmits, "only a kernel whose outputs are weft::Channel<...> can emit");
  using Channels = Sink::Channels;
  constexpr std::size_t kIndex = detail::index_of(kChannel.view(), std::type_identity<Channels>{});
  static_assert(kIndex < std::tuple_size_v<Channels>, "the kernel has no channel of this name");
  if (!any(live)) return;
  if constexpr (sizeof...(Values) == 1) {
    live.template send<kIndex>(values...);
  } else {
    live.template send<kIndex>(std::tuple(values...));
  }
}

/// The same, on the kernel's only channel.
template <class Lanes, class... Values>
constexpr void emit(const Lanes& live, const Values&... values) {
  emit<"out">(live, values...);
}

/// array[index] = value, in each of these lanes.
template <class T>
constexpr void scatter(const auto& live, ScatterArray<T> array, const auto& index,
                       const auto value) {
  detail::for_each_element(live, array.values, index,
                           [&](T& element, std::size_t lane) { store_lane(element, value, lane); });
}

/// array[index] += value, in each of these lanes.
template <class T>
constexpr void scatter_add(const auto& live, SumArray<T> array, const auto& index,
                           const auto value) {
  detail::for_each_element(live, array.values, index, [&](T& total, std::size_t lane) {
    detail::add_atomically(total, lane_of<T>(value, lane));
  });
}

}  // namespace weft::lanes
