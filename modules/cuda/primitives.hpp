// All that the project asks of CUB.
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

/// By rising key. Equals keep their order.
KeyedItems sorted(Stream& stream, const KeyedItems& unsorted);

}  // namespace weft::cuda
