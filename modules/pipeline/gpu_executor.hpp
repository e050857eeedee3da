// Runs the stages of stage_shapes.hpp on a GPU. Only .cu files include this.
//
// Threads emit in parallel, yet each channel must carry its items in the order of the inputs. So
// each call counts its outputs, and a prefix sum of the counts then gives their places. A stage
// that returns ranges has their sizes summed first, and each output's thread searches for its
// range.
//
// nvcc allows device lambdas only in free functions and public members, and not in a template that
// has a channel's name among its arguments.
#pragma once

#include <algorithm>
#include <any>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <weft/cuda/planned_loop.hpp>
#include <weft/pipeline/gpu_arrays.hpp>
#include <weft/pipeline/gpu_families.hpp>
#include <weft/pipeline/gpu_memory.hpp>
#include <weft/pipeline/gpu_stage.hpp>
#include <weft/pipeline/gpu_stage_calls.hpp>
#include <weft/pipeline/stage_shapes.hpp>

namespace weft::cuda {
namespace detail {

/// Puts a channel's items in the order of their calls. `channel.counts` must have been summed, and
/// may start at any number.
template <class T>
Array<T> in_order(Stream& stream, ChannelMemory<T> channel, std::size_t total) {
  Array<T> items = stream.allocate<T>(total);
  for_each(stream, total,
           [from = channel.items.data(), starts = channel.counts,
            to = items.data()] __device__(std::size_t i) {
             to[starts[from[i].call] - starts[0] + from[i].ordinal] = from[i].item;
           });
  return items;
}

/// The part of a GPU module that all shapes share.
template <class S, class In, class... Channels>
class GpuStage : public Stage<In, Channels...> {
 public:
  GpuStage(const std::any& context, Schedule schedule, std::any& stream)
      : Stage<In, Channels...>(stream_in(stream)),
        context_(weft::detail::stage_context<S>(context)),
        schedule_(std::move(schedule)),
        shared_stream_(stream_in(stream)) {
    ColumnStore none;
    GpuMemory<Uses<>> memory(shared_stream_, none);
    if constexpr (requires { S::preload(context_, memory); }) S::preload(context_, memory);
  }

 protected:
  using Outputs = std::tuple<Array<typename Channels::Item>...>;

  struct Calls {
    std::size_t count;
    std::size_t inputs;             ///< the number of items that they take in all
    const Shape* shapes = nullptr;  ///< the size of each call, if the sizes differ
  };

  /// Makes the calls, and returns what they emit. `call_of(stage)` returns the ItemCall or the
  /// FamilyCall for one attempt.
  template <class CallOf>
  Outputs make_calls(Calls calls, CallOf call_of) {
    const std::size_t max_bytes = this->stream().gpu().working_memory() / 16;
    scratch_.start(calls.inputs, max_bytes);
    arenas_.start(calls.inputs, max_bytes);
    const std::array<std::size_t, kChannels> item_bytes{
        sizeof(Emitted<typename Channels::Item>)...};
    for (std::size_t i = 0; i < kChannels; ++i)
      channels_[i].start(calls.inputs, max_bytes / item_bytes[i]);
    for (;;) {
      if (auto outputs = attempt(calls, call_of, kEachChannel)) return std::move(*outputs);
    }
  }

  void push_all(Outputs outputs) {
    std::apply([&](auto&... items) { (push(Channels{}, std::move(items)), ...); }, outputs);
  }

  template <class C>
  void push(C /*channel*/, Array<typename C::Item> items) {
    static_cast<ArrayOutlet<typename C::Item>&>(this->outlet(C::name()))
        .push(this->stream(), std::move(items));
  }

  /// The maximum number of items in one array of outputs, where they can be emitted in parts.
  template <class T>
  std::size_t portion_of() const {
    return this->portion_bytes() / sizeof(T) + 1;
  }

  typename S::Context& context_;
  const Schedule schedule_;
  const std::shared_ptr<Stream> shared_stream_;

 private:
  static constexpr std::size_t kChannels = sizeof...(Channels);
  static constexpr std::index_sequence_for<Channels...> kEachChannel{};

  /// Returns nullopt, with nothing changed, if the launch needs more memory than it was given.
  template <class CallOf, std::size_t... kChannel>
  std::optional<Outputs> attempt(Calls calls, CallOf& call_of,
                                 std::index_sequence<kChannel...> /*all*/) {
    Stream& stream = this->stream();
    GpuMemory<typename S::Columns> memory(shared_stream_, this->columns(), arenas_.room());
    const auto call = call_of(weft::detail::make_stage<S>(context_, memory));
    const std::tuple emitted{
        stream.allocate<Emitted<typename Channels::Item>>(channels_[kChannel].room())...};
    const Array<std::uint64_t> counts = stream.allocate<std::uint64_t>(kChannels * calls.count);
    const std::tuple outputs{ChannelMemory<typename Channels::Item>{
        std::get<kChannel>(emitted).span(), counts.data() + kChannel * calls.count}...};
    const Array<std::byte> scratch = stream.allocate<std::byte>(scratch_.room());
    LaunchTotals<kChannels> totals{pool_in(scratch.span(), 0)};
    const Array<LaunchTotals<kChannels>> shared = stream.upload(std::span(&totals, 1));
    for_each_planned(
        stream, calls.count, calls.shapes, schedule_,
        CallWithEmitters<std::remove_const_t<decltype(call)>, typename Channels::Item...>{
            call, outputs, shared.data(), ScratchSpace(&shared.data()->scratch)});
    const Download download = stream.start_download(shared.data());
    const std::size_t arena_demand = memory.arena_demand();
    totals = download.get();
    if (totals.fault == kStageFailed) weft::detail::throw_failure<S>();
    if (totals.fault == kTooManyOutputs) weft::detail::throw_too_many_outputs<S>();

    bool all_ran = scratch_.covers(totals.scratch.used, false);
    all_ran &= arenas_.covers(arena_demand, false);
    const std::array fits{channels_[kChannel].covers(totals.emitted[kChannel], all_ran)...};
    if (!all_ran || !(fits[kChannel] && ...)) return std::nullopt;
    memory.commit();
    if (((totals.emitted[kChannel] > 0) || ...)) exclusive_sum(stream, counts.span());
    return Outputs{in_order(stream, std::get<kChannel>(outputs), totals.emitted[kChannel])...};
  }

  RoomEstimate scratch_{4096, 64};                ///< in bytes
  RoomEstimate arenas_{1024, 16};                 ///< in bytes
  std::array<RoomEstimate, kChannels> channels_;  ///< in items
};

template <class S, std::uint64_t kMaxOutputs, class In, class... Channels>
struct GpuItemStage final : GpuStage<S, In, Channels...> {
  using GpuStage<S, In, Channels...>::GpuStage;

  void fire(Array<In> items) override {
    if constexpr (weft::detail::ReturnsRange<S>) {
      using Only = std::tuple_element_t<0, std::tuple<Channels...>>;
      using Out = typename Only::Item;
      GpuMemory<typename S::Columns> memory(this->shared_stream_, this->columns());
      const RangeCall<S> call{weft::detail::make_stage<S>(this->context_, memory), items.data()};
      push_ranges<Out>(this->stream(), items.size(), call, this->template portion_of<Out>(),
                       [this](Array<Out> part) { this->push(Only{}, std::move(part)); });
    } else {
      this->push_all(this->make_calls({items.size(), items.size()}, [&](const S& stage) {
        return ItemCall<S, kMaxOutputs>{stage, items.data()};
      }));
    }
  }
};

template <class S, class In, class... Channels>
struct GpuPerParent final : GpuStage<S, In, Channels...> {
  using GpuStage<S, In, Channels...>::GpuStage;

  bool restores_order() const override { return true; }
  bool fires_without_items() const override { return expected_parents() > 0; }

  std::size_t expected_parents() const {
    return this->loop_round() == 0 ? S::expected_parents(this->context_) : 0;
  }

  void fire(Array<In> elements) override { this->push_all(outputs_of(std::move(elements))); }

  std::tuple<Array<typename Channels::Item>...> outputs_of(Array<In> elements) {
    Stream& stream = this->stream();
    if (!this->input_in_order()) sort_into_families(stream, elements);
    const std::size_t expected = expected_parents();
    const Families families = find_families(stream, elements.view(), expected);
    const Array<Shape>& sizes = families.sizes;
    // The calls may overwrite their families, so each attempt gets a copy.
    Array<std::byte> copy;
    return this->make_calls({sizes.size(), std::max(elements.size(), sizes.size()), sizes.data()},
                            [&](const S& stage) {
                              copy = {};
                              copy = duplicate(stream, std::as_bytes(elements.view()));
                              return FamilyCall<S>{stage, reinterpret_cast<In*>(copy.data()),
                                                   families.starts.data(), expected};
                            });
  }
};

template <class S, class In, class Out>
struct GpuArrayStage final : GpuStage<S, In, Channel<Out>> {
  using GpuStage<S, In, Channel<Out>>::GpuStage;

  bool restores_order() const override { return S::kWholeFamilies; }

  void fire(Array<In> items) override {
    if constexpr (S::kWholeFamilies) {
      if (this->input_in_order()) {
        expect_in_order(this->stream(), items.view(),
                        start_order_check(this->stream(), items.view()).get());
      } else {
        sort_into_families(this->stream(), items);
      }
    }
    GpuExecutor<typename S::Columns, Out> executor(
        this->shared_stream_, this->schedule_, this->columns(), this->template portion_of<Out>(),
        [this](Array<Out> part) { this->push(Channel<Out>{}, std::move(part)); });
    S::fire(items.view(), this->context_, executor);
    executor.commit();
    this->count(executor.arrays.counters);
    for (PendingCounters& counters : executor.arrays.pending_counters)
      this->count_later(std::move(counters));
  }
};

// Only the return types of these are used: they give the module for each shape.
template <class S, class In, class... Channels>
GpuItemStage<S, 1, In, Channels...>* gpu_module_of(const Map<In, Channels...>*);
template <class S, class In, class... Channels>
GpuItemStage<S, UINT64_MAX, In, Channels...>* gpu_module_of(const Expand<In, Channels...>*);
template <class S, class In, class... Channels>
GpuPerParent<S, In, Channels...>* gpu_module_of(const PerParent<In, Channels...>*);
template <class S, class In, class Out>
GpuArrayStage<S, In, Out>* gpu_module_of(const ArrayStage<In, Out>*);

}  // namespace detail

/// Lets the registry's entries of stage S run on a GPU. It does nothing if there are none.
template <class S>
void add_gpu_stage(Registry& registry) {
  using M = std::remove_pointer_t<decltype(detail::gpu_module_of<S>(std::declval<S*>()))>;
  for (const std::string& name : registry.names()) {
    if (registry.at(name).definition != type_name(typeid(S))) continue;
    registry.add_gpu_form(name,
                          [](const std::any& context, const Schedule& schedule, std::any& stream) {
                            return std::make_unique<M>(context, schedule, stream);
                          });
  }
}

}  // namespace weft::cuda
