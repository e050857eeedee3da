// Wrappers for the only CUB algorithms that the project uses.
#pragma once

#include <cstdint>
#include <span>

#include <weft/core/item.hpp>
#include <weft/cuda/stream.hpp>

namespace weft::cuda {

/// Replaces each value by the sum of those before it.
void exclusive_sum(Stream& stream, std::span<std::uint64_t> values);

struct KeyedItems {
  Array<std::uint64_t> keys;
  Array<ItemIndex> items;
};

/// Returns the keys and their items, stably sorted by the lowest `key_bits` of each key.
KeyedItems sorted(Stream& stream, const KeyedItems& unsorted, int key_bits = 64);

}  // namespace weft::cuda
