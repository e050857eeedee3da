// What a module hands to a lane kernel's SIMD code, which weft_add_kernels compiles.
#pragma once

#include <cstddef>
#include <tuple>
#include <utility>
#include <vector>

#include <weft/core/kernel.hpp>
#include <weft/lanes/calls.hpp>

namespace weft::lanes {

template <class K>
struct LaneBatch {
  K kernel;
  const K::Input* inputs = nullptr;
  std::size_t form = 0;  ///< see parameters.hpp
};

/// An output, with the item that emitted it.
template <class T>
struct Emitted {
  ItemIndex item;
  T output;
};

template <class Channels>
struct EmitSink;

/// The Sink of a kernel that emits: see Live. One thread fills it.
template <class... Each>
struct EmitSink<std::tuple<Each...>> {
  using Channels = std::tuple<Each...>;
  static constexpr bool kEmits = true;

  std::tuple<std::vector<Emitted<typename Each::Item>>...> emitted;

  template <std::size_t kChannel>
  [[gnu::noinline]] void add(ItemIndex item, const auto& output) {
    std::get<kChannel>(emitted).push_back({item, output});
  }
};

template <class K>
using CpuSink = std::conditional_t<K::kEmits, EmitSink<typename K::Channels>, OutputSink<K>>;

/// Runs these items of the batch on the best SIMD target. The build defines it for each kernel.
template <class K>
void run_on_simd(const LaneBatch<K>& batch, CpuSink<K>& sink, ItemList items,
                 const Schedule& schedule, Counters& counters);

template <class K>
using RunLanes = void (*)(const LaneBatch<K>&, CpuSink<K>&, ItemList, const Schedule&, Counters&);

}  // namespace weft::lanes
