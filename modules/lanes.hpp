// The one header that a lane kernel's file includes. docs/kernels.md describes such a file, and
// docs/lanes.md lists the operations.
#pragma once

#include <weft/lanes/calls.hpp>
#include <weft/lanes/exponential.hpp>
#include <weft/lanes/host_arrays.hpp>
#include <weft/lanes/test_batch.hpp>
#include <weft/lanes/trigonometry.hpp>
#include <weft/lanes/vectors.hpp>

namespace weft {

/// Computes one item in scalar code. Every design gives exactly this.
template <class K>
lanes::OutputOf<K> compute(const K& kernel, const typename K::Input& input) {
  static_assert(!K::kEmits, "a kernel with channels runs only as a module of a Graph");
  if constexpr (requires { K::check(input); }) K::check(input);
  lanes::OutputOf<K> output{};
  lanes::OutputSink<K> sink{&output};
  lanes::run_one(kernel, &input, 0, sink);
  return output;
}

template <class K>
lanes::OutputOf<K> compute(K kernel, const typename K::Input& input, auto& context) {
  lanes::HostArrays memory;
  kernel.bind(context, memory);
  const lanes::OutputOf<K> output = compute(kernel, input);
  memory.commit();
  return output;
}

}  // namespace weft
