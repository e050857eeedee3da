#include <weft/cuda/sort_records.hpp>

#include <weft/cuda/launch.hpp>
#include <weft/cuda/primitives.hpp>

namespace weft::cuda {
namespace {

__global__ void number_records(std::span<ItemIndex> places) {
  if (const std::size_t i = thread_in_grid(); i < places.size())
    places[i] = static_cast<ItemIndex>(i);
}

/// A thread copies one byte, so that a warp's writes are contiguous.
__global__ void copy_records(std::span<const ItemIndex> places, std::size_t bytes,
                             const std::byte* from, std::byte* to) {
  const std::size_t i = thread_in_grid();
  if (i < places.size() * bytes) to[i] = from[places[i / bytes] * bytes + i % bytes];
}

Grid grid_of_threads(std::size_t threads) {
  return {static_cast<unsigned>((threads + kMaxThreads - 1) / kMaxThreads), kMaxThreads};
}

}  // namespace

void sort_records(Stream& stream, std::span<const std::uint64_t> keys, int key_bits,
                  std::size_t bytes, const void* from, void* to) {
  const KeyedItems unsorted{stream.allocate<std::uint64_t>(keys.size()),
                            stream.allocate<ItemIndex>(keys.size())};
  stream.copy(keys.data(), unsorted.keys.data(), keys.size_bytes());
  launch(stream, number_records, grid_of_threads(keys.size()), unsorted.items.span());
  const KeyedItems by_key = sorted(stream, unsorted, key_bits);
  launch(stream, copy_records, grid_of_threads(keys.size() * bytes), by_key.items.view(), bytes,
         static_cast<const std::byte*>(from), static_cast<std::byte*>(to));
}

}  // namespace weft::cuda
