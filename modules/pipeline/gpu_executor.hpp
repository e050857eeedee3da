// Runs the stages of stage_shapes.hpp on a GPU. Only .cu files include this.
//
// Most stages are run by the blocks of one launch, with no help from the host: see
// gpu_block_module.hpp. The two modules here are driven by the host, which knows the number of
// their items and can so pass on their outputs in parts.
//
// nvcc allows device lambdas only in free functions and public members, and not in a template that
// has a channel's name among its arguments.
#pragma once

#include <any>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include <weft/pipeline/gpu_arrays.hpp>
#include <weft/pipeline/gpu_block_module.hpp>

namespace weft::cuda {
namespace detail {

template <class S, class In, class C>
struct HostDrivenModule : PortableStage<S, In, C> {
  using HostDrivenModule::PortableStage::PortableStage;
  using Out = typename C::Item;

  /// Calls `fire(executor)`, with a GpuExecutor.
  template <class Fire>
  void with_executor(Fire fire) {
    this->columns().finish_gpu_work();
    GpuFiringMemory memory(this->shared_stream_, this->columns());
    GpuExecutor<typename S::Columns, Out> executor(
        memory, this->schedule_, this->portion_bytes() / sizeof(Out) + 1,
        [this](Array<Out> part) { this->outlet_of(C{}).push(this->stream(), std::move(part)); });
    fire(executor);
    memory.commit();
    this->count(executor.arrays.counters);
  }
};

/// Returns the range of item i of an Expand stage.
template <class S>
struct RangeCall {
  S stage;
  const typename S::Input* items;

  constexpr auto operator()(std::size_t i) const { return stage(items[i]); }
};

template <class S, class In, class C>
struct RangeModule final : HostDrivenModule<S, In, C> {
  using RangeModule::HostDrivenModule::HostDrivenModule;

  void fire(Array<In> items) override {
    this->with_executor([&](auto& executor) {
      GpuMemory<typename S::Columns>& memory = executor;
      executor.emit_ranges(
          items.size(),
          RangeCall<S>{weft::detail::make_stage<S>(this->context_, memory), items.data()});
    });
  }
};

template <class S, class In, class Out>
struct ArrayModule final : HostDrivenModule<S, In, Channel<Out>> {
  using ArrayModule::HostDrivenModule::HostDrivenModule;

  bool restores_order() const override { return S::kWholeFamilies; }

  void fire(Array<In> items) override {
    if constexpr (S::kWholeFamilies) put_in_families(this->stream(), items, this->input_in_order());
    this->with_executor([&](auto& executor) { S::fire(items.view(), this->context_, executor); });
  }
};

// Only the return types of these are used: they give the module for each stage.
template <class S, class OwnLaunch, class In, class... Channels>
  requires RunsInBlocks<S>
BlockModule<S, OwnLaunch, In, Channels...>* gpu_module_of(
    const weft::detail::StageShape<In, Channels...>*);
template <class S, class OwnLaunch, class In, class C>
  requires weft::detail::ReturnsRange<S>
RangeModule<S, In, C>* gpu_module_of(const Expand<In, C>*);
template <class S, class OwnLaunch, class In, class Out>
ArrayModule<S, In, Out>* gpu_module_of(const ArrayStage<In, Out>*);

template <class S, class OwnLaunch>
void add_gpu_form_of(Registry& registry) {
  using M = std::remove_pointer_t<decltype(gpu_module_of<S, OwnLaunch>(std::declval<S*>()))>;
  for (const std::string& name : registry.names()) {
    if (registry.at(name).definition != type_name(typeid(S))) continue;
    registry.add_gpu_form(name,
                          [](const std::any& context, const Schedule& schedule, std::any& stream) {
                            return std::make_unique<M>(context, schedule, stream);
                          });
  }
}

}  // namespace detail

/// Lets the registry's entries of stage S run on a GPU. It does nothing if there are none.
template <class S>
void add_gpu_stage(Registry& registry) {
  detail::add_gpu_form_of<S, detail::LaunchOf<S>>(registry);
}

/// The same for several stages, which then share one kernel. Modules of them that are joined by a
/// fused link run in one launch, if the producer's stage is listed before the consumer's. The
/// kernel needs as many registers as its largest stage does.
template <class... S>
void add_gpu_stages(Registry& registry) {
  static_assert((detail::RunsInBlocks<S> && ...),
                "an ArrayStage, or an Expand that returns ranges, cannot share a kernel");
  (detail::add_gpu_form_of<S, detail::LaunchOf<S...>>(registry), ...);
}

}  // namespace weft::cuda
