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
#include <vector>

#include <weft/cpu/execute.hpp>
#include <weft/pipeline/oracle.hpp>
#include <weft/pipeline/stage_shapes.hpp>

namespace weft {

/// The executor of an ArrayStage on the CPU. Its arrays last until the end of the firing. It keeps
/// their memory for the next firing.
template <class Emit>
class CpuArrays : public HostMemory {
 public:
  /// With a schedule of nullopt, kernels run their scalar references.
  CpuArrays(Emit emit, std::optional<Schedule> schedule)
      : emit_(emit), schedule_(std::move(schedule)) {}

  /// An ArrayStage may not write to its context's arrays.
  void update(auto array) = delete;

  /// Returns an array that is not initialised.
  template <class T>
  std::span<T> allocate(std::size_t count) {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= alignof(std::max_align_t));
    if (buffers_used_ == buffers_.size()) buffers_.emplace_back();
    std::vector<std::byte>& buffer = buffers_[buffers_used_++];
    // Idle lanes read element 0, even of an empty array.
    if (buffer.size() <= count * sizeof(T)) buffer.resize((count + 1) * sizeof(T));
    return {reinterpret_cast<T*>(buffer.data()), count};
  }

  /// Calls `visit(i)` for each i below `count`, in any order.
  template <class Visit>
  void for_each(std::size_t count, Visit visit) {
    for (std::size_t i = 0; i < count; ++i) visit(i);
  }

  /// Returns each i below `count` for which `holds(i)` is true, in rising order.
  template <class Predicate>
  std::span<const ItemIndex> select(std::size_t count, Predicate holds) {
    const std::span<ItemIndex> chosen = allocate<ItemIndex>(count);
    std::size_t size = 0;
    for (std::size_t i = 0; i < count; ++i) {
      if (holds(i)) chosen[size++] = static_cast<ItemIndex>(i);
    }
    return chosen.first(size);
  }

  /// Runs a write-once kernel under the module's schedule. The kernel has no shapes, and has a
  /// `run_reference()`.
  template <class K>
  void run(const K& kernel) {
    static_assert(!SizedKernel<K>);
    if (kernel.size() == 0) return;
    if (!schedule_) return kernel.run_reference();
    counters_ += execute(kernel, *schedule_);
  }

  /// Emits `make(i)` for each i below `count`.
  template <class Make>
  void emit_each(std::size_t count, Make make) {
    for (std::size_t i = 0; i < count; ++i) emit_(make(i));
  }

  /// Emits all the elements of `range_at(i)` for each i below `count`. A range has `size()` and
  /// `operator[]`.
  template <class RangeAt>
  void emit_ranges(std::size_t count, RangeAt range_at) {
    for (std::size_t i = 0; i < count; ++i) {
      const auto range = range_at(i);
      for (std::size_t at = 0, size = range.size(); at < size; ++at) emit_(range[at]);
    }
  }

  /// Frees the arrays for reuse, and returns the lane steps of the kernels since the last call.
  Counters end_firing() {
    buffers_used_ = 0;
    return std::exchange(counters_, {});
  }

 private:
  Emit emit_;
  std::optional<Schedule> schedule_;
  std::vector<std::vector<std::byte>> buffers_;
  std::size_t buffers_used_ = 0;
  Counters counters_;
};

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
    HostMemory memory;
    return make_stage<S>(context_, memory);
  }

  /// Throws if the stage fails, or emits more than `max_outputs` items on a channel.
  template <class... Channels>
  void call(const S& stage, std::size_t max_outputs, const auto&... arguments) {
    [&](Emitter<Channels>... emitters) {
      if (!call_stage(stage, arguments..., emitters...)) throw_failure<S>();
      if (((emitters.count > max_outputs) || ...)) throw_too_many_outputs<S>();
    }(Emitter<Channels>{*this}...);
  }

  template <class T, Name kName>
  void push(Channel<T, kName> /*channel*/, const std::type_identity_t<T>& item) {
    if constexpr (CompletedOnHost<S>) {
      this->template emit<kName>(S::complete_on_host(item, context_));
    } else {
      this->template emit<kName>(item);
    }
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
        this->template call<Channels...>(stage, kMaxOutputs, item);
      }
    }
  }
};

template <class S, class In, class... Channels>
class CpuPerParent final : public CpuStage<S, Aggregate<In, Channels...>> {
  using CpuStage<S, Aggregate<In, Channels...>>::CpuStage;

  void prepare(std::span<In> /*families*/) override { stage_.emplace(this->stage()); }

  void gather(std::uint32_t /*parent*/, std::span<In> family) override {
    const Needs needs = stage_->needs(std::span<const In>(family));
    if (scratch_.size() < needs.scratch) scratch_.resize(needs.scratch);
    this->template call<Channels...>(*stage_, needs.outputs, family,
                                     std::span(scratch_).first(needs.scratch));
  }

  std::optional<S> stage_;
  std::vector<typename S::Scratch> scratch_;
};

template <class S, class In, class Out>
class CpuArrayStage final : public CpuStage<S, Stage<In, Channel<Out>>> {
  using Base = CpuStage<S, Stage<In, Channel<Out>>>;

 public:
  CpuArrayStage(const std::any& context, const std::optional<Schedule>& schedule)
      : Base(context, schedule), executor_({*this}, schedule) {}

 private:
  struct Emit {
    CpuArrayStage& module;

    void operator()(const Out& item) const { module.push(Channel<Out>{}, item); }
  };

  void fire(std::span<In> items) override {
    S::fire(std::span<const In>(items), this->context_, executor_);
    this->count(executor_.end_firing());
  }

  CpuArrays<Emit> executor_;
};

// Only the return types of these are used: they give the module for each shape.
template <class S, class In, class... Channels>
CpuItemStage<S, 1, In, Channels...>* cpu_module_of(const Map<In, Channels...>*);
template <class S, class In, class... Channels>
CpuItemStage<S, SIZE_MAX, In, Channels...>* cpu_module_of(const Expand<In, Channels...>*);
template <class S, class In, class... Channels>
CpuPerParent<S, In, Channels...>* cpu_module_of(const PerParent<In, Channels...>*);
template <class S, class In, class Out>
CpuArrayStage<S, In, Out>* cpu_module_of(const ArrayStage<In, Out>*);

template <class In, class First, class... Rest>
typename First::Item first_output_of(const StageShape<In, First, Rest...>*);

}  // namespace detail

/// The registry's entry for stage S. If `generate` is given, it makes the sample batches with which
/// the tuner checks and times a design that starts with this stage. All their runs share one
/// context, so the stage's outputs must not depend on what an earlier run wrote there.
template <class S>
KernelEntry stage_entry(decltype(Oracle::generate) generate = {}) {
  using M = std::remove_pointer_t<decltype(detail::cpu_module_of<S>(std::declval<S*>()))>;
  using Out = decltype(detail::first_output_of(std::declval<S*>()));
  KernelEntry entry{.input_type = type_name(typeid(typename S::Input)),
                    .channels = M::channels(),
                    .variants = S::variants(),
                    .definition = type_name(typeid(S))};
  if constexpr (requires { S::kSizesKnown; }) entry.sizes_known = S::kSizesKnown;
  entry.make = [](const std::any& context, const Schedule& schedule) {
    return std::make_unique<M>(context, schedule);
  };
  if (entry.variants.empty() && !generate) return entry;

  Oracle oracle{.generate = std::move(generate)};
  oracle.make_reference = [](const std::any& context, const Schedule& /*schedule*/) {
    return std::make_unique<M>(context, std::nullopt);
  };
  oracle.record = recorder_of<Out>(std::equal_to{});
  entry.oracle = std::make_shared<Oracle>(std::move(oracle));
  return entry;
}

}  // namespace weft
