// Runs the stages of stage_shapes.hpp on the CPU. Each shape is a plain loop on the graph's thread,
// and an emitter pushes straight into its channel's queue.
#pragma once

#include <any>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

#include <weft/pipeline/cpu_arrays.hpp>
#include <weft/pipeline/oracle.hpp>
#include <weft/pipeline/stage_shapes.hpp>

namespace weft {
namespace detail {

/// The part of a CPU module that all shapes share. `Base` is a Stage or an Aggregate.
template <class S, class Base>
class CpuStage : public Base {
 public:
  CpuStage(const std::any& context, const std::optional<Schedule>& /*schedule*/)
      : context_(stage_context<S>(context)) {}

 protected:
  template <class C>
  struct Emitter {
    CpuStage& module;
    std::size_t count = 0;

    void operator()(const typename C::Item& item) {
      module.push(C{}, item);
      ++count;
    }
  };

  S stage() const {
    HostMemory<typename S::Columns> memory(this->columns());
    return make_stage<S>(context_, memory);
  }

  /// Throws if the stage fails, or emits more than `kMaxOutputs` items on a channel.
  template <std::size_t kMaxOutputs, class... Channels>
  void call(const S& stage, auto&&... arguments) {
    [&](Emitter<Channels>... emitters) {
      if (!call_stage(stage, arguments..., emitters...)) throw_failure<S>();
      if (((emitters.count > kMaxOutputs) || ...)) throw_too_many_outputs<S>();
    }(Emitter<Channels>{*this}...);
  }

  template <class T, Name kName>
  void push(Channel<T, kName> /*channel*/, const std::type_identity_t<T>& item) {
    this->template emit<kName>(item);
  }

  typename S::Context& context_;
};

template <class S, std::size_t kMaxOutputs, class In, class... Channels>
class CpuItemStage final : public CpuStage<S, Stage<In, Channels...>> {
  using CpuStage<S, Stage<In, Channels...>>::CpuStage;

  void fire(std::span<In> items) override {
    const S stage = this->stage();
    for (const In& item : items) {
      if constexpr (ReturnsRange<S>) {
        static_assert(kMaxOutputs > 1 && sizeof...(Channels) == 1);
        const auto range = stage(item);
        for (std::size_t at = 0, size = range.size(); at < size; ++at) {
          this->push(Channels{}..., range[at]);
        }
      } else {
        this->template call<kMaxOutputs, Channels...>(stage, item);
      }
    }
  }
};

template <class S, class In, class... Channels>
class CpuPerParent final : public CpuStage<S, Aggregate<In, Channels...>> {
  using CpuStage<S, Aggregate<In, Channels...>>::CpuStage;

  std::uint32_t expected_parents() const override {
    return static_cast<std::uint32_t>(S::expected_parents(this->context_));
  }

  void prepare(std::span<In> families) override {
    prepare_(families);
    stage_.emplace(this->stage());
  }

  void gather(std::uint32_t parent, std::span<In> elements) override {
    if (elements.empty()) stage_.emplace(this->stage());  // `prepare` may not have been called
    this->template call<SIZE_MAX, Channels...>(*stage_, FamilyOf<In>{parent, elements},
                                               scratch_.cleared());
  }

  typename S::PrepareOnCpu prepare_;
  std::optional<S> stage_;
  HostScratch scratch_;
};

/// For a TileStage or an ArrayStage. `Base` is a Stage or an Aggregate.
template <class S, class Base, class In, class Out>
class CpuArrayStage : public CpuStage<S, Base> {
 public:
  CpuArrayStage(const std::any& context, const std::optional<Schedule>& schedule)
      : CpuStage<S, Base>(context, schedule), arrays_(schedule) {}

 protected:
  void run(std::span<In> items) {
    const auto emit = [this](const Out& item) { this->push(Channel<Out>{}, item); };
    if constexpr (std::is_base_of_v<TileStage<In, Out>, S>) {
      CpuTileExecutor<decltype(emit)> executor{arrays_, emit};
      this->stage().fire(std::span<const In>(items), executor);
    } else {
      CpuExecutor<typename S::Columns, decltype(emit)> executor(arrays_, this->columns(), emit);
      S::fire(std::span<const In>(items), this->context_, executor);
    }
    this->count(arrays_.end_firing());
  }

 private:
  CpuArrays arrays_;
};

template <class S, class In, class Out>
class CpuArrayOfItems final : public CpuArrayStage<S, Stage<In, Channel<Out>>, In, Out> {
  using CpuArrayOfItems::CpuArrayStage::CpuArrayStage;

  void fire(std::span<In> items) override { this->run(items); }
};

template <class S, class In, class Out>
class CpuArrayOfFamilies final : public CpuArrayStage<S, Aggregate<In, Channel<Out>>, In, Out> {
  using CpuArrayOfFamilies::CpuArrayStage::CpuArrayStage;

  void prepare(std::span<In> families) override { this->run(families); }
  void gather(std::uint32_t /*parent*/, std::span<In> /*elements*/) override {}
};

// Only the return types of these are used: they give the module for each shape.
template <class S, class In, class... Channels>
CpuItemStage<S, 1, In, Channels...>* cpu_module_of(const Map<In, Channels...>*);
template <class S, class In, class... Channels>
CpuItemStage<S, SIZE_MAX, In, Channels...>* cpu_module_of(const Expand<In, Channels...>*);
template <class S, class In, class... Channels>
CpuPerParent<S, In, Channels...>* cpu_module_of(const PerParent<In, Channels...>*);
template <class S, class In, class Out>
CpuArrayOfItems<S, In, Out>* cpu_module_of(const TileStage<In, Out>*);
template <class S, class In, class Out>
std::conditional_t<S::kWholeFamilies, CpuArrayOfFamilies<S, In, Out>, CpuArrayOfItems<S, In, Out>>*
cpu_module_of(const ArrayStage<In, Out>*);

template <class In, class First, class... Rest>
typename First::Item first_output_of(const StageShape<In, First, Rest...>*);

}  // namespace detail

/// The registry's entry for stage S. If `generate` is given, it makes the sample batches with which
/// the tuner checks and times a design that starts with this stage. All their runs share one
/// context, so the stage's outputs must not depend on what an earlier run wrote with `update`.
template <class S>
KernelEntry stage_entry(decltype(Oracle::generate) generate = {}) {
  using M = std::remove_pointer_t<decltype(detail::cpu_module_of<S>(std::declval<S*>()))>;
  using Out = decltype(detail::first_output_of(std::declval<S*>()));
  KernelEntry entry{.input_type = type_name(typeid(typename S::Input)),
                    .channels = M::channels(),
                    .variants = S::variants(),
                    .definition = type_name(typeid(S)),
                    .columns = S::Columns::described()};
  if constexpr (requires { S::kSizesKnown; }) entry.sizes_known = S::kSizesKnown;
  entry.make = [](const std::any& context, const Schedule& schedule) {
    return std::make_unique<M>(context, schedule);
  };

  Oracle oracle{.generate = std::move(generate)};
  oracle.make_reference = [](const std::any& context, const Schedule& /*schedule*/) {
    return std::make_unique<M>(context, std::nullopt);
  };
  oracle.recorders = {recorder_of<Out>(std::equal_to{})};
  entry.oracle = std::make_shared<Oracle>(std::move(oracle));
  return entry;
}

}  // namespace weft
