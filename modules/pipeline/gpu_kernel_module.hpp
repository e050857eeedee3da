// The GPU counterpart of pipeline/kernel_module.hpp, for a write-once kernel that derives from
// Items.
#pragma once

#include <algorithm>
#include <numeric>
#include <variant>

#include <weft/cuda/execute.hpp>
#include <weft/pipeline/gpu_stage.hpp>
#include <weft/pipeline/kernel_module.hpp>

namespace weft::cuda {
namespace detail {

template <class K, template <class...> class Base>
class KernelModule : public Base<typename K::Input, Channel<typename K::Output>> {
 public:
  KernelModule(const std::any& context, Schedule schedule, std::any& stream)
      : Base<typename K::Input, Channel<typename K::Output>>(stream_in(stream)),
        context_(weft::detail::context_of<K>(context)),
        schedule_(std::move(schedule)) {}

 protected:
  /// Runs a kernel whose inputs are already on the GPU, and returns its outputs.
  Array<typename K::Output> compute(K& kernel, const Shape* shapes) {
    auto outputs = this->stream().template allocate<typename K::Output>(kernel.inputs.size());
    kernel.outputs = outputs.span();
    Mirror mirror(this->stream());
    if constexpr (!std::is_same_v<decltype(kernel.context), typename K::Context>) {
      mirror(kernel.context);
    }
    this->count(run(this->stream(), kernel, schedule_, shapes));
    return outputs;
  }

  const typename K::Context& context_;
  const Schedule schedule_;
};

template <class K>
class UnsizedModule final : public KernelModule<K, Stage> {
  using KernelModule<K, Stage>::KernelModule;

  void fire(Array<typename K::Input> inputs) override {
    K kernel;
    kernel.inputs = inputs.view();
    kernel.context = this->context_;
    this->emit(this->compute(kernel, nullptr));
  }
};

/// A kernel with sizes takes its items on the host, because its `shape` and `combine` are host
/// code.
template <class K>
class SizedModule final : public KernelModule<K, HostFedStage> {
  using KernelModule<K, HostFedStage>::KernelModule;
  using In = typename K::Input;
  using Out = typename K::Output;

  std::size_t bytes_of(const In& item) const override {
    if constexpr (weft::detail::RaggedKernel<K>) return sizeof(Extent) + item.size_bytes();
    return sizeof item;
  }

  void fire(std::span<In> inputs) override {
    K kernel;
    layout_.present(inputs, kernel);
    kernel.context = this->context_;
    if constexpr (weft::detail::Combinable<K>) {
      if (cut(kernel.inputs)) {
        kernel.inputs = pieces_;
        return this->emit(std::span(fold(this->stream().download(send_and_compute(kernel)))));
      }
    }
    this->emit(send_and_compute(kernel));
  }

  Array<Out> send_and_compute(K& kernel) {
    std::vector<Out> stand_in(kernel.inputs.size());
    kernel.outputs = stand_in;
    const Array<Shape> shapes = shapes_of(this->stream(), kernel);
    Mirror mirror(this->stream());
    kernel.input_arrays(mirror);
    return this->compute(kernel, shapes.data());
  }

  /// Cuts items into pieces, each of which runs as an item. per_vector spreads an item over a warp.
  /// merge_path gives an item lanes in proportion to its size. Returns false if no item was cut.
  bool cut(std::span<const Extent> items) {
    constexpr std::uint64_t kWarp = 32;
    const std::uint64_t lanes = this->stream().gpu().multiprocessors() * kWarp * kWarp;
    const std::uint64_t share = std::max(items.back().end / lanes, kWarp);
    const bool merge_path = std::holds_alternative<balancing::MergePath>(this->schedule_.balancing);
    pieces_.clear();
    ends_.clear();
    for (const Extent item : items) {
      const std::uint64_t size = item.size();
      std::uint64_t count = merge_path ? std::max<std::uint64_t>(size / share, 1) : 1;
      if (this->schedule_.variant_at(size) == kPerVector)
        count = std::max(count, std::min(size, kWarp));
      weft::detail::cut_evenly(item, count, pieces_);
      ends_.push_back(pieces_.size());
    }
    return pieces_.size() > items.size();
  }

  std::vector<Out>& fold(const std::vector<Out>& parts) {
    outputs_.clear();
    for (std::size_t begin = 0; const std::size_t end : ends_) {
      outputs_.push_back(
          std::accumulate(parts.data() + begin + 1, parts.data() + end, parts[begin], K::combine));
      begin = end;
    }
    return outputs_;
  }

  weft::detail::Layout<In> layout_;
  std::vector<Extent> pieces_;
  std::vector<std::size_t> ends_;  ///< where each item's pieces end in `pieces_`
  std::vector<Out> outputs_;
};

}  // namespace detail

/// A KernelEntry::MakeOnGpu for a module whose constructor takes these three arguments.
template <class M>
std::unique_ptr<Module> make_module(const std::any& context, const Schedule& schedule,
                                    std::any& stream) {
  return std::make_unique<M>(context, schedule, stream);
}

/// Lets the registry's entries of kernel K run on a GPU. weft_add_gpu_kernel must have built K.
template <class K>
void add_gpu_form(Registry& registry) {
  if constexpr (requires { typename K::Output; }) {
    using Form =
        std::conditional_t<SizedKernel<K>, detail::SizedModule<K>, detail::UnsizedModule<K>>;
    for (const std::string& name : registry.names()) {
      if (registry.at(name).definition == type_name(typeid(K))) {
        registry.add_gpu_form(name, make_module<Form>);
      }
    }
  }
}

}  // namespace weft::cuda
