#pragma once

#include <cstddef>
#include <span>

#include <weft/core/write_once.hpp>
#include <weft/cpu/lane_batch.hpp>

namespace weft {

/// A lane kernel with its inputs and outputs, for `execute`, or for a TileStage to run. The kernel
/// has one output for each input, and its context is already bound. Its `scalar(input)` is the
/// reference. The CMake function
/// weft_add_lane_code compiles it.
template <class K>
struct LaneWork : WriteOnce<K::kOperationsPerStep, K::kBytesPerStep> {
  static_assert(!K::kEmits && lanes::form_count<K>() == 1);

  K kernel;
  std::span<const typename K::Input> inputs;
  std::span<lanes::OutputOf<K>> outputs;

  constexpr LaneWork(const K& bound, decltype(inputs) from, decltype(outputs) to)
      : kernel(bound), inputs(from), outputs(to) {}

  constexpr std::size_t size() const { return inputs.size(); }

  void run(ItemList items, const Schedule& schedule, Counters& counters) const {
    lanes::OutputSink<K> sink{outputs.data()};
    lanes::run_on_simd<K>({kernel, inputs.data()}, sink, items, schedule, counters);
  }

  void run_reference() const {
    for (std::size_t i = 0; i < size(); ++i) outputs[i] = kernel.scalar(inputs[i]);
  }
};

}  // namespace weft
