// Runs the stages of stage_shapes.hpp on a GPU. Only .cu files include this.
//
// Threads emit in parallel, yet each channel must carry its items in the order of the inputs. So
// each thread counts its outputs, and a prefix sum gives their places:
//
//   Expand          count, sum, and call the stage again to write
//   Map, PerParent  write into reserved room while counting, sum, and close the gaps
//   a range         sum the sizes, and let each output's thread search for its range
//
// nvcc allows device lambdas only in free functions and public members, and not in a template that
// has a channel's name among its arguments.
#pragma once

#include <algorithm>
#include <any>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <weft/cuda/algorithms.hpp>
#include <weft/cuda/plan.hpp>
#include <weft/pipeline/gpu_arrays.hpp>
#include <weft/pipeline/gpu_memory.hpp>
#include <weft/pipeline/gpu_stage.hpp>
#include <weft/pipeline/gpu_stage_calls.hpp>
#include <weft/pipeline/stage_shapes.hpp>

namespace weft::cuda {
namespace detail {

/// Closes the gaps between the items that the calls wrote. The items of call i are read from
/// `rooms[i]` on, and written from `all_starts[i]` on.
template <class T>
Array<T> without_gaps(Stream& stream, const Array<T>& items, const std::uint64_t* rooms,
                      const Array<std::uint64_t>& all_starts) {
  const T* const from = items.data();
  const std::span<const std::uint64_t> starts = all_starts.view();
  return tabulate<T>(stream, total_of(stream, all_starts), [=] __device__(std::size_t i) {
    const std::size_t call = owner_of(starts, i);
    return from[rooms[call] + i - starts[call]];
  });
}

template <class In>
constexpr std::uint64_t family_order_of(const In& element) {
  const std::uint64_t parent = static_cast<std::uint32_t>(element.parent);
  if constexpr (requires { element.ordinal; }) {
    static_assert(sizeof element.ordinal <= 4 && std::is_unsigned_v<decltype(element.ordinal)>);
    return parent << 32 | element.ordinal;
  } else {
    return parent;
  }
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
    GpuMemory memory(shared_stream_);
    if constexpr (requires { S::preload(context_, memory); }) S::preload(context_, memory);
  }

 protected:
  using Outputs = std::tuple<Array<typename Channels::Item>...>;
  static constexpr std::size_t kChannels = sizeof...(Channels);
  static constexpr std::index_sequence_for<Channels...> kEachChannel{};

  /// Makes `count` calls, each twice.
  template <class Call, std::size_t... kChannel>
  Outputs count_then_write(const Call& call, std::size_t count,
                           std::index_sequence<kChannel...> /*all*/) {
    Stream& stream = this->stream();
    const auto starts = count_outputs(call, count, nullptr, {});
    Outputs outputs{
        stream.template allocate<typename Channels::Item>(total_of(stream, starts[kChannel]))...};
    launch_calls(call, count, nullptr,
                 {ChannelMemory{std::get<kChannel>(outputs).data(), starts[kChannel].data()}...});
    return outputs;
  }

  /// Makes each call once. Call i may emit rooms[i + 1] - rooms[i] items on each channel, and
  /// `total` is the last of the rooms. If `shapes` is not null, it has the size of each call, by
  /// which the schedule bins and balances the calls.
  template <class Call, std::size_t... kChannel>
  Outputs write_then_pack(const Call& call, const Shape* shapes, const Array<std::uint64_t>& rooms,
                          std::size_t total, std::index_sequence<kChannel...> /*all*/) {
    Stream& stream = this->stream();
    const Outputs spread{stream.template allocate<typename Channels::Item>(total)...};
    const auto starts =
        count_outputs(call, rooms.size() - 1, shapes,
                      {ChannelMemory{std::get<kChannel>(spread).data(), rooms.data()}...});
    return {without_gaps(stream, std::get<kChannel>(spread), rooms.data(), starts[kChannel])...};
  }

  template <std::size_t... kChannel>
  void push_all(Outputs outputs, std::index_sequence<kChannel...> /*all*/) {
    (push(Channels{}, std::move(std::get<kChannel>(outputs))), ...);
  }

  template <class C>
  void push(C /*channel*/, Array<typename C::Item> items) {
    using Out = typename C::Item;
    auto& link = static_cast<ArrayOutlet<Out>&>(this->outlet(C::name()));
    if constexpr (weft::detail::CompletedOnHost<S>) {
      std::vector<Out> on_host = this->stream().download(items);
      for (Out& item : on_host) item = S::complete_on_host(item, context_);
      link.push(this->stream(), std::span(on_host));
    } else {
      link.push(this->stream(), std::move(items));
    }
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
  /// Makes the calls. For each channel, returns the number of items before each call's first one.
  template <class Call>
  std::array<Array<std::uint64_t>, kChannels> count_outputs(
      const Call& call, std::size_t count, const Shape* shapes,
      std::array<ChannelMemory, kChannels> channels) {
    std::array<Array<std::uint64_t>, kChannels> starts;
    for (std::size_t i = 0; i < kChannels; ++i) {
      starts[i] = this->stream().template zeros<std::uint64_t>(count + 1);
      channels[i].counts = starts[i].data();
    }
    launch_calls(call, count, shapes, channels);
    for (const Array<std::uint64_t>& counts : starts) exclusive_sum(this->stream(), counts.span());
    return starts;
  }

  template <class Call>
  void launch_calls(const Call& call, std::size_t count, const Shape* shapes,
                    const std::array<ChannelMemory, kChannels>& channels) {
    Stream& stream = this->stream();
    const Array<unsigned> faults = stream.template zeros<unsigned>(1);
    using Body = CallWithEmitters<Call, typename Channels::Item...>;
    const unsigned threads = warps_in_block(schedule_) * kWarpLanes;
    const auto blocks = static_cast<unsigned>(std::min<std::size_t>(
        (count + threads - 1) / threads, std::size_t{stream.gpu().multiprocessors()} * 64));
    const Body body{call, channels, faults.data()};
    if (shapes != nullptr) {
      const Plan plan(stream, {count, shapes}, schedule_, {std::size_t{blocks} * threads});
      launch(stream, visit_planned<Body>, {blocks, threads}, plan.work(), body);
    } else {
      launch(stream, visit_each<Body>, {blocks, threads}, count, body);
    }
    const unsigned found = stream.fetch(faults.data());
    if (found == kStageFailed) weft::detail::throw_failure<S>();
    if (found == kTooManyOutputs) weft::detail::throw_too_many_outputs<S>();
  }
};

inline Array<std::uint64_t> numbers_below(Stream& stream, std::size_t end) {
  return tabulate<std::uint64_t>(stream, end, [] __device__(std::size_t i) { return i; });
}

template <class S, class In, class... Channels>
struct GpuMap final : GpuStage<S, In, Channels...> {
  using GpuStage<S, In, Channels...>::GpuStage;

  void fire(Array<In> items) override {
    GpuMemory memory(this->shared_stream_);
    const ItemCall<S> call{weft::detail::make_stage<S>(this->context_, memory), items.data()};
    auto outputs =
        this->write_then_pack(call, nullptr, numbers_below(this->stream(), items.size() + 1),
                              items.size(), this->kEachChannel);
    memory.download();
    this->push_all(std::move(outputs), this->kEachChannel);
  }
};

template <class S, class In, class... Channels>
struct GpuExpand final : GpuStage<S, In, Channels...> {
  using GpuStage<S, In, Channels...>::GpuStage;

  void fire(Array<In> items) override {
    GpuMemory memory(this->shared_stream_);
    const S stage = weft::detail::make_stage<S>(this->context_, memory);
    if constexpr (weft::detail::ReturnsRange<S>) {
      using Only = std::tuple_element_t<0, std::tuple<Channels...>>;
      using Out = typename Only::Item;
      push_ranges<Out>(this->stream(), items.size(), RangeCall<S>{stage, items.data()},
                       this->template portion_of<Out>(),
                       [this](Array<Out> part) { this->push(Only{}, std::move(part)); });
    } else {
      const ItemCall<S> call{stage, items.data()};
      this->push_all(this->count_then_write(call, items.size(), this->kEachChannel),
                     this->kEachChannel);
    }
  }
};

/// Returns where each family starts, and last the number of elements. If the elements are not in
/// order, it sorts them first. Throws, as an Aggregate does, if they should be in order and are
/// not.
template <class In>
Array<std::uint64_t> find_families(Stream& stream, Array<In>& elements, bool in_order) {
  if (in_order) {
    const In* const in = elements.data();
    const Array<std::uint64_t> late = expand<std::uint64_t>(
        stream, elements.size() - 1, [=] __device__(std::size_t i, Emit<std::uint64_t>& emit) {
          if (in[i + 1].parent < in[i].parent) emit(i);
        });
    if (!late.empty()) {
      const In* const pair = in + stream.fetch(late.data());
      throw Error("parent {} arrived after parent {}", stream.fetch(pair + 1).parent,
                  stream.fetch(pair).parent);
    }
  } else {
    elements = sorted_by(stream, elements,
                         [] __device__(const In& element) { return family_order_of(element); });
  }
  return runs_of(stream, elements, [] __device__(const In& element) { return element.parent; });
}

/// Returns the prefix sums of the outputs, or else of the scratch memory, that the families need.
template <class S>
Array<std::uint64_t> starts_of_needs(Stream& stream, FamilyCall<S> call, std::size_t families,
                                     bool of_scratch) {
  return starts_of(stream, families, [=] __device__(std::size_t i) {
    const Needs needs = call.needs(i);
    return of_scratch ? needs.scratch : needs.outputs;
  });
}

inline Array<Shape> sizes_of_families(Stream& stream, std::span<const std::uint64_t> starts) {
  return tabulate<Shape>(stream, starts.size() - 1, [=] __device__(std::size_t i) {
    return Shape{static_cast<std::uint32_t>(starts[i + 1] - starts[i])};
  });
}

template <class S, class In, class... Channels>
struct GpuPerParent final : GpuStage<S, In, Channels...> {
  using GpuStage<S, In, Channels...>::GpuStage;

  bool restores_order() const override { return true; }

  void fire(Array<In> elements) override {
    this->push_all(outputs_of(std::move(elements)), this->kEachChannel);
  }

  std::tuple<Array<typename Channels::Item>...> outputs_of(Array<In> elements) {
    Stream& stream = this->stream();
    const Array<std::uint64_t> starts = find_families(stream, elements, this->input_in_order());
    const std::size_t families = starts.size() - 1;
    GpuMemory memory(this->shared_stream_);
    FamilyCall<S> call{weft::detail::make_stage<S>(this->context_, memory), elements.data(),
                       starts.data()};
    const Array<std::uint64_t> rooms = starts_of_needs(stream, call, families, false);
    const Array<std::uint64_t> scratch_starts = starts_of_needs(stream, call, families, true);
    const auto scratch =
        stream.template allocate<typename S::Scratch>(total_of(stream, scratch_starts));
    call.scratch = scratch.data();
    call.scratch_starts = scratch_starts.data();

    // A stage with no variants has no strategies, and gets a thread for each family.
    const Array<Shape> shapes =
        S::variants().empty() ? Array<Shape>() : sizes_of_families(stream, starts.view());
    auto outputs = this->write_then_pack(call, shapes.data(), rooms, total_of(stream, rooms),
                                         this->kEachChannel);
    memory.download();
    return outputs;
  }
};

template <class S, class In, class Out>
struct GpuArrayStage final : GpuStage<S, In, Channel<Out>> {
  using GpuStage<S, In, Channel<Out>>::GpuStage;

  void fire(Array<In> items) override {
    GpuArrays<Out> executor(
        this->shared_stream_, this->schedule_, this->template portion_of<Out>(),
        [this](Array<Out> part) { this->push(Channel<Out>{}, std::move(part)); });
    S::fire(items.view(), this->context_, executor);
    this->count(executor.counters());
  }
};

// Only the return types of these are used: they give the module for each shape.
template <class S, class In, class... Channels>
GpuMap<S, In, Channels...>* gpu_module_of(const Map<In, Channels...>*);
template <class S, class In, class... Channels>
GpuExpand<S, In, Channels...>* gpu_module_of(const Expand<In, Channels...>*);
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
