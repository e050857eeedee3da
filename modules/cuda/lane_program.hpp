// Adapts a lane kernel (see lanes/kernel.hpp) to the warps of write_once.hpp. Each thread runs the
// kernel at one lane. Only .cu files include this.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <tuple>
#include <utility>

#include <weft/cpu/lane_work.hpp>

namespace weft::cuda {

/// Where threads append one channel's outputs. Those past the capacity are counted, and dropped.
template <class T>
struct Appended {
  unsigned long long* count;
  std::size_t capacity;
  std::uint64_t* items;  ///< the item that emitted each output
  T* outputs;
};

template <class Channels>
struct AppendSink;

/// The Sink of a kernel that emits: see lanes::Live.
template <class... Each>
struct AppendSink<std::tuple<Each...>> {
  using Channels = std::tuple<Each...>;
  static constexpr bool kEmits = true;

  std::tuple<Appended<typename Each::Item>...> channels;

  template <std::size_t kChannel, class T>
  __device__ void add(ItemIndex item, const T& output) const {
    const Appended<T>& channel = std::get<kChannel>(channels);
    const std::size_t place = atomicAdd(channel.count, 1ULL);
    if (place >= channel.capacity) return;
    channel.items[place] = item;
    channel.outputs[place] = output;
  }
};

template <class K>
struct LaneArguments {
  using Sink =
      std::conditional_t<K::kEmits, AppendSink<typename K::Channels>, lanes::OutputSink<K>>;

  K kernel;
  std::span<const typename K::Input> inputs;
  Sink sink;

  std::size_t size() const { return inputs.size(); }
};

template <class K, std::size_t kForm>
struct LaneProgram : LaneArguments<K> {
  using Call = lanes::Calls<K, lanes::OneLane, kForm>;
  using Live = lanes::Live<lanes::OneLane, const typename LaneArguments<K>::Sink>;

  struct Truth {
    bool raw;
  };

  /// A warp makes its states before it has items, and the kernel's may have no default.
  struct State {
    lanes::Value<ItemIndex, lanes::OneLane> item;
    union {
      typename Call::State own;
    };

    __device__ State() {}  // NOLINT(modernize-use-equals-default)
    __device__ State(ItemIndex index, const Call::State& started) : item(index), own(started) {}
    State(const State&) = default;

    __device__ State& operator=(const State& other) {
      item = other.item;
      ::new (&own) Call::State(other.own);
      return *this;
    }
  };

  __device__ State start(ItemIndex item) const {
    return {item, Call::start(this->kernel, this->inputs.data(), &item)};
  }
  __device__ Truth step(State& state, Truth /*live*/) const {
    return {Call::step(this->kernel, state.own, Live{true, state.item, this->sink}).bits() != 0};
  }
  __device__ void finish(const State& state, ItemIndex /*item*/, Truth /*live*/) const {
    Call::finish(this->kernel, state.own, Live{true, state.item, this->sink});
  }
};

/// The program of a LaneWork whose arrays are on the GPU.
template <class K>
struct WorkProgram : LaneProgram<K, 0> {
  __device__ explicit WorkProgram(const LaneWork<K>& work)
      : LaneProgram<K, 0>{{work.kernel, work.inputs, {work.outputs.data()}}} {}
};

template <class K, std::size_t kForm = 0>
__device__ void call_forms_from(const LaneArguments<K>& arguments) {
  const LaneProgram<K, kForm> program{arguments};
  auto state = program.start(0);
  program.step(state, {true});
  program.finish(state, 0, {true});
  if constexpr (kForm + 1 < lanes::form_count<K>()) call_forms_from<K, kForm + 1>(arguments);
}

/// Is never launched. The build searches its code for calls that a GPU cannot make.
template <class K>
__global__ void call_every_form(LaneArguments<K> arguments) {
  call_forms_from(arguments);
}

}  // namespace weft::cuda
