// Wraps a lane kernel (see lanes/kernel.hpp) as a module on the CPU. On each channel, outputs leave
// in the order of the inputs, and those of one input in the order in which it emitted them.
#pragma once

#include <any>
#include <cstddef>
#include <memory>
#include <mutex>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <weft/cpu/any_kernel.hpp>
#include <weft/cpu/lane_batch.hpp>
#include <weft/pipeline/lane_settings.hpp>
#include <weft/pipeline/stage.hpp>

namespace weft::lanes {

template <class K, class Channels = K::Channels>
class LaneModule;

template <class K, class... Each>
class LaneModule<K, std::tuple<Each...>> final : public Stage<typename K::Input, Each...> {
 public:
  LaneModule(const std::any& context, const Schedule& schedule, RunLanes<K> run)
      : configured_(context, schedule), runner_(schedule, K::kGrain), run_(run) {}

 private:
  using Input = K::Input;

  void fire(std::span<Input> inputs) override {
    const LaneBatch<K> batch{configured_.bound_to(arrays_), inputs.data(), configured_.form};
    AnyKernel kernel{.size = inputs.size()};
    for (const Input& input : inputs) check_input<K>(input);
    if constexpr (kHasShapes<K>) {
      kernel.shape = [&](ItemIndex item) { return shape_of<K>(inputs[item]); };
    }
    if constexpr (K::kEmits) {
      run_emitting(batch, kernel);
    } else {
      run_returning(batch, kernel);
    }
  }

  void recycle_outputs() override { arrays_.commit(); }

  void run_returning(const LaneBatch<K>& batch, AnyKernel& kernel) {
    OutputSink<K> sink{room_for<0>(kernel.size)};
    kernel.run = [&](ItemList items, const Schedule& schedule, Counters& counters) {
      run_(batch, sink, items, schedule, counters);
    };
    this->count(runner_(kernel));
    this->template emit_all<0>(std::span(sink.outputs, kernel.size));
  }

  void run_emitting(const LaneBatch<K>& batch, AnyKernel& kernel) {
    std::mutex mutex;
    std::size_t used = 0;
    const auto take_sink = [&]() -> CpuSink<K>& {
      const std::scoped_lock lock(mutex);
      if (used == sinks_.size()) sinks_.push_back(std::make_unique<CpuSink<K>>());
      return *sinks_[used++];
    };
    kernel.run = [&](ItemList items, const Schedule& schedule, Counters& counters) {
      run_(batch, take_sink(), items, schedule, counters);
    };
    this->count(runner_(kernel));
    [&]<std::size_t... kChannel>(std::index_sequence<kChannel...>) {
      (emit_in_order<kChannel>(kernel.size), ...);
    }(std::index_sequence_for<Each...>{});
  }

  /// A counting sort by item. It is stable, and all of an item's outputs are in one sink.
  template <std::size_t kChannel>
  void emit_in_order(std::size_t items) {
    places_.assign(items + 1, 0);
    for (const auto& sink : sinks_) {
      for (const auto& emitted : std::get<kChannel>(sink->emitted)) ++places_[emitted.item + 1];
    }
    std::partial_sum(places_.begin(), places_.end(), places_.begin());
    const std::span outputs(room_for<kChannel>(places_.back()), places_.back());
    for (const auto& sink : sinks_) {
      auto& emitted = std::get<kChannel>(sink->emitted);
      for (const auto& [item, output] : emitted) outputs[places_[item]++] = output;
      emitted.clear();
    }
    this->template emit_all<kChannel>(outputs);
  }

  template <std::size_t kChannel>
  OutputOf<K, kChannel>* room_for(std::size_t count) {
    auto& outputs = std::get<kChannel>(outputs_);
    if (outputs.size() < count) outputs.resize(count);
    return outputs.data();
  }

  Configured<K> configured_;
  HostArrays arrays_;
  AnyKernelRunner runner_;
  RunLanes<K> run_;
  std::tuple<std::vector<typename Each::Item>...> outputs_;
  std::vector<std::unique_ptr<CpuSink<K>>> sinks_;
  std::vector<std::size_t> places_;
};

}  // namespace weft::lanes
