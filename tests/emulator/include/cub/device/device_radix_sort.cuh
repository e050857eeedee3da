// Stands in for CUB's header, with the one call that the project makes.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace cub {

struct DeviceRadixSort {
  template <class Key, class Value>
  static cudaError_t SortPairs(void* scratch, std::size_t& scratch_bytes, const Key* keys,
                               Key* sorted_keys, const Value* values, Value* sorted_values,
                               std::size_t count, int begin_bit, int end_bit, cudaStream_t stream) {
    scratch_bytes = 256 + count * (sizeof(Key) + sizeof(Value));
    if (scratch == nullptr) return cudaSuccess;
    return weft::emulator::enqueue_step(stream, [=] {
      const int ignored = 8 * static_cast<int>(sizeof(Key)) - end_bit;
      std::vector<std::size_t> order(count);
      std::iota(order.begin(), order.end(), 0);
      std::ranges::stable_sort(
          order, {}, [&](std::size_t i) { return keys[i] << ignored >> (ignored + begin_bit); });
      for (std::size_t i = 0; i < count; ++i) {
        sorted_keys[i] = keys[order[i]];
        sorted_values[i] = values[order[i]];
      }
    });
  }
};

}  // namespace cub
