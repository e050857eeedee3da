// Runs a write-once kernel on a GPU, from any C++ source.
#pragma once

#include <vector>

#include <weft/core/kernel.hpp>
#include <weft/cuda/mirror.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft::cuda {

/// Computes every item of a kernel whose arrays are on the GPU. `shapes`, if given, is on the GPU
/// too. The CMake function weft_add_gpu_kernel defines this for each kernel.
template <class K>
Counters run(Stream& stream, const K& kernel, const Schedule& schedule,
             const Shape* shapes = nullptr);

/// Uploads the item shapes of a kernel whose arrays are on the host. Returns an empty array if the
/// kernel has no shapes.
template <Kernel K>
Array<Shape> shapes_of(Stream& stream, const K& kernel) {
  if constexpr (SizedKernel<K>) {
    std::vector<Shape> shapes(kernel.size());
    for (ItemIndex item = 0; item < shapes.size(); ++item) shapes[item] = kernel.shape(item);
    return stream.upload(std::span(shapes));
  }
  return {};
}

/// Computes every item of a kernel whose arrays are on the host, exactly once. The arrays must all
/// fit in the GPU's memory; for a larger batch, run the kernel as a module of a graph.
template <Kernel K>
Counters execute(Stream& stream, K kernel, const Schedule& schedule = {}) {
  schedule.check(K::variants());
  const Array<Shape> shapes = shapes_of(stream, kernel);
  Mirror mirror(stream);
  kernel.arrays(mirror);
  const Counters counters = run(stream, kernel, schedule, shapes.data());
  mirror.download();
  return counters;
}

}  // namespace weft::cuda
