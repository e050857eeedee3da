// The GPU counterpart of lane_module.hpp, which emits the same items in the same order. Only .cu
// files include this.
#pragma once

#include <algorithm>
#include <any>
#include <cstddef>
#include <limits>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include <weft/cuda/context_arrays.hpp>
#include <weft/cuda/lane_program.hpp>
#include <weft/cuda/sort_records.hpp>
#include <weft/cuda/write_once.hpp>
#include <weft/pipeline/gpu_stage.hpp>
#include <weft/pipeline/lane_settings.hpp>

namespace weft::cuda {
namespace detail {

/// The memory behind an Appended.
template <class T>
struct AppendBuffer {
  Array<std::uint64_t> items;
  Array<T> outputs;

  Appended<T> open(Stream& stream, unsigned long long* count, std::size_t capacity) {
    *this = {};
    items = stream.allocate<std::uint64_t>(capacity);
    outputs = stream.allocate<T>(capacity);
    return {count, capacity, items.data(), outputs.data()};
  }

  /// A thread appends its item's outputs at rising places, and the sort by item is stable.
  Array<T> in_order(Stream& stream, std::size_t count, std::size_t inputs) const {
    if (count == 0) return {};
    Array<T> ordered = stream.allocate<T>(count);
    sort_records(stream, items.view().first(count), significant_bits(inputs), sizeof(T),
                 outputs.data(), ordered.data());
    return ordered;
  }
};

template <class K, template <class...> class Base, class Channels = K::Channels>
class LaneModule;

template <class K, template <class...> class Base, class... Each>
class LaneModule<K, Base, std::tuple<Each...>> : public Base<typename K::Input, Each...> {
 public:
  LaneModule(const std::any& context, const Schedule& schedule, std::any& stream)
      : Base<typename K::Input, Each...>(stream_in(stream)),
        configured_(context, schedule),
        schedule_(schedule),
        arrays_(this->stream()) {}

 protected:
  /// The inputs, all that they point to, and any shapes are on the GPU.
  void compute(std::span<const typename K::Input> inputs, const Shape* shapes) {
    if constexpr (K::kEmits) {
      compute_emitting(inputs, shapes, std::index_sequence_for<Each...>{});
    } else {
      auto outputs = this->stream().template allocate<lanes::OutputOf<K>>(inputs.size());
      end_firing(run({configured_.bound_to(arrays_), inputs, {outputs.data()}}, shapes));
      this->template emit_all<0>(std::move(outputs));
    }
  }

 private:
  /// If a channel has more outputs than its buffer holds, the kernel runs again with a larger one.
  template <std::size_t... kChannel>
  void compute_emitting(std::span<const typename K::Input> inputs, const Shape* shapes,
                        std::index_sequence<kChannel...> /*channels*/) {
    Stream& stream = this->stream();
    std::tuple<AppendBuffer<typename Each::Item>...> buffers;
    std::vector<unsigned long long> counts(sizeof...(Each), 2 * inputs.size());
    for (;; arrays_.release()) {
      const auto counters = stream.zeros<unsigned long long>(sizeof...(Each));
      const AppendSink<typename K::Channels> sink{{std::get<kChannel>(buffers).open(
          stream, counters.data() + kChannel, counts[kChannel])...}};
      const Counters steps = run({configured_.bound_to(arrays_), inputs, sink}, shapes);
      const auto capacities = std::exchange(counts, stream.download(counters));
      if (std::ranges::max(counts) > std::numeric_limits<ItemIndex>::max()) {
        throw DeviceMemoryError("a kernel emitted {} items at once", std::ranges::max(counts));
      }
      if (((counts[kChannel] > capacities[kChannel]) || ...)) continue;
      end_firing(steps);
      break;
    }
    (this->template emit_all<kChannel>(
         std::get<kChannel>(buffers).in_order(stream, counts[kChannel], inputs.size())),
     ...);
  }

  template <std::size_t kForm = 0>
  Counters run(const LaneArguments<K>& arguments, const Shape* shapes) {
    if constexpr (kForm + 1 < lanes::form_count<K>()) {
      if (configured_.form != kForm) return run<kForm + 1>(arguments, shapes);
    }
    return run_lanes(this->stream(), LaneProgram<K, kForm>{arguments}, schedule_, shapes);
  }

  void recycle_outputs() final { arrays_.commit(); }

  void end_firing(const Counters& steps) {
    this->count(steps);
    arrays_.write_back();
    arrays_.release();
  }

  lanes::Configured<K> configured_;
  Schedule schedule_;
  ContextArrays arrays_;
};

template <class K>
class UnsizedLaneModule final : public LaneModule<K, Stage> {
  using LaneModule<K, Stage>::LaneModule;

  void fire(Array<typename K::Input> inputs) override { this->compute(inputs.view(), nullptr); }
};

/// Takes its items on the host, where their spans point and where they are checked and measured.
template <class K>
class SizedLaneModule final : public LaneModule<K, HostFedStage> {
  using LaneModule<K, HostFedStage>::LaneModule;
  using In = K::Input;

  static constexpr std::size_t padded(std::size_t bytes) { return (bytes + 7) / 8 * 8; }

  std::size_t bytes_of(const In& item) const override {
    std::size_t bytes = sizeof item;
    lanes::for_each_span(item, [&](const auto& span) { bytes += padded(span.size_bytes()); });
    return bytes;
  }

  /// Copies all the spans' elements to one array, and points the items into it.
  void fire(std::span<In> items) override {
    Stream& stream = this->stream();
    std::vector<Shape> shapes;
    std::vector<std::byte> elements;
    shapes.reserve(items.size());
    for (const In& item : items) {
      lanes::check_input<K>(item);
      shapes.push_back(lanes::shape_of<K>(item));
      lanes::for_each_span(item, [&](const auto& span) {
        const std::span bytes = std::as_bytes(span);
        elements.insert(elements.end(), bytes.begin(), bytes.end());
        elements.resize(padded(elements.size()));
      });
    }
    const Array<std::byte> on_gpu = stream.upload(std::span(elements));
    for (const std::byte* next = on_gpu.data(); In& item : items) {
      lanes::for_each_span(item, [&]<class T>(std::span<const T>& span) {
        span = {reinterpret_cast<const T*>(next), span.size()};
        next += padded(span.size_bytes());
      });
    }
    this->compute(stream.upload(items).view(), stream.upload(std::span(shapes)).data());
  }
};

}  // namespace detail

/// A KernelEntry::MakeOnGpu.
template <class K>
std::unique_ptr<Module> make_lane_module(const std::any& context, const Schedule& schedule,
                                         std::any& stream) {
  using Made = std::conditional_t<lanes::kHasShapes<K> || lanes::HasOwnCheck<K>,
                                  detail::SizedLaneModule<K>, detail::UnsizedLaneModule<K>>;
  return std::make_unique<Made>(context, schedule, stream);
}

}  // namespace weft::cuda
