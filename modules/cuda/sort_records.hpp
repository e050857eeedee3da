#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <weft/cuda/stream.hpp>

namespace weft::cuda {

/// Copies a record of `bytes` bytes for each key, stably sorted by the lowest `key_bits` of the
/// keys. All the arrays are on the GPU, and there are from 1 to 2^32 - 1 keys.
void sort_records(Stream& stream, std::span<const std::uint64_t> keys, int key_bits,
                  std::size_t bytes, const void* from, void* to);

}  // namespace weft::cuda
