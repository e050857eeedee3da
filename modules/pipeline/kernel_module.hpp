// Wraps a kernel that computes one output for each input as a module. Besides the member types that
// weft::Items defines, the kernel has these static functions:
//
//   Output reference(Input [, const Context&])               the definition, in scalar code
//   Workload generate(std::size_t size, std::uint64_t seed)  a typical batch of `size` items
//
// and may have these:
//
//   bool agree(Output got, Output expected)                  a tolerance, used in place of ==
//   Workload load(const std::string& file)                   a batch read from the user's file
//   Features features_of(const Workload&)                    replaces the items' count and sizes
//   std::vector<SampleSpec> suite()                         the batches that are worth tuning for
//   constexpr bool kContextIsOptional                        a graph with no context uses Context{}
#pragma once

#include <any>
#include <functional>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <weft/core/items.hpp>
#include <weft/cpu/item_runner.hpp>
#include <weft/pipeline/array_ports.hpp>
#include <weft/pipeline/context.hpp>
#include <weft/pipeline/oracle.hpp>
#include <weft/pipeline/stage.hpp>

namespace weft {
namespace detail {

template <class K>
using StageOf = Stage<typename K::Input, Channel<typename K::Output>>;

/// Whatever order the kernel works in, outputs leave in the order of the inputs.
template <class K, class Runner>
class KernelModule final : public StageOf<K> {
 public:
  KernelModule(const std::any& context, Schedule schedule)
      : context_(context_of<K>(context)), schedule_(std::move(schedule)) {}

 private:
  void fire(std::span<typename K::Input> inputs) override {
    if (outputs_.size() < inputs.size()) outputs_.resize(inputs.size());
    const std::span outputs = std::span(outputs_).first(inputs.size());
    this->count(runner_(inputs, outputs, context_, schedule_));
    for (const auto& output : outputs) this->emit(output);
  }

  void recycle_outputs() override {
    if constexpr (requires { runner_.end_batch(); }) runner_.end_batch();
  }

  const typename K::Context& context_;
  Schedule schedule_;
  Runner runner_;
  std::vector<typename K::Output> outputs_;
};

template <class K>
struct ReferenceRunner {
  Counters operator()(auto inputs, auto outputs, const typename K::Context& context,
                      const Schedule& /*schedule*/) const {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if constexpr (std::is_same_v<typename K::Context, NoContext>) {
        outputs[i] = K::reference(inputs[i]);
      } else {
        outputs[i] = K::reference(inputs[i], context);
      }
    }
    return {};
  }
};

template <class K, class Runner>
std::unique_ptr<Module> make_kernel_module(const std::any& context, const Schedule& schedule) {
  return std::make_unique<KernelModule<K, Runner>>(context, schedule);
}

template <class K>
Sample sample_for(typename K::Workload&& made) {
  const auto workload = std::make_shared<typename K::Workload>(std::move(made));
  Sample sample = sample_of<typename K::Input>(workload);
  if constexpr (requires { K::features_of; }) sample.features = K::features_of(*workload);
  return sample;
}

}  // namespace detail

/// The registry's entry for kernel K. A kernel that is not write-once needs its own `Runner`. A
/// kernel whose outputs are spans needs its own `Reference`, which owns the memory that they point
/// to.
template <class K, class Runner = ItemRunner<K>, class Reference = detail::ReferenceRunner<K>>
KernelEntry kernel_entry() {
  Oracle oracle{.make_reference = detail::make_kernel_module<K, Reference>};
  oracle.generate = [](std::size_t size, std::uint64_t seed) {
    return detail::sample_for<K>(K::generate(size, seed));
  };
  if constexpr (requires { K::load; }) {
    oracle.load = [](const std::string& file) { return detail::sample_for<K>(K::load(file)); };
  }
  if constexpr (requires { K::suite; }) oracle.suite = K::suite;
  if constexpr (requires { K::agree; }) {
    oracle.recorders = {recorder_of<typename K::Output>(K::agree)};
  } else {
    oracle.recorders = {recorder_of<typename K::Output>(std::equal_to{})};
  }
  oracle.arrays = arrays::ports_of<K>({arrays::output_port<typename K::Output>()});
  using Offering = std::conditional_t<requires { Runner::variants(); }, Runner, K>;
  return {.input_type = type_name(typeid(typename K::Input)),
          .channels = detail::StageOf<K>::channels(),
          .variants = Offering::variants(),
          .make = detail::make_kernel_module<K, Runner>,
          .oracle = std::make_shared<Oracle>(std::move(oracle)),
          .definition = type_name(typeid(K)),
          .sizes_known = !std::is_same_v<Runner, ItemRunner<K>> || SizedKernel<K>};
}

}  // namespace weft
