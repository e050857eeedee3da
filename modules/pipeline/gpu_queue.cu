#include <weft/pipeline/gpu_queue.hpp>

#include <algorithm>

#include <weft/cuda/launch.hpp>

namespace weft::cuda {
namespace {

/// An equal number of blocks copy each tile.
template <class Word>
__global__ void copy_tiles(std::span<const Tile> tiles, std::size_t item_words, Word* to) {
  const std::size_t blocks_per_tile = gridDim.x / tiles.size();
  const std::size_t own = blockIdx.x / blocks_per_tile;

  unsigned long long& items_before = *shared_memory<unsigned long long>();
  if (threadIdx.x == 0) items_before = 0;
  __syncthreads();
  for (std::size_t i = threadIdx.x; i < own; i += blockDim.x)
    atomicAdd(&items_before, static_cast<unsigned long long>(tiles[i].size));
  __syncthreads();

  const Word* const from = static_cast<const Word*>(tiles[own].items);
  const std::size_t words = tiles[own].size * item_words;
  const std::size_t threads = blocks_per_tile * blockDim.x;
  to += items_before * item_words;
  for (std::size_t i = thread_in_grid() % threads; i < words; i += threads) to[i] = from[i];
}

}  // namespace

void concatenate(Stream& stream, std::span<const Tile> tiles, std::size_t item_bytes, void* to) {
  const std::size_t blocks_per_tile = stream.gpu().multiprocessors() / tiles.size() + 1;
  const Grid grid{static_cast<unsigned>(tiles.size() * blocks_per_tile), 128, sizeof(std::size_t)};
  if (item_bytes % 4 == 0) {
    launch(stream, copy_tiles<unsigned>, grid, tiles, item_bytes / 4, static_cast<unsigned*>(to));
  } else {
    launch(stream, copy_tiles<char>, grid, tiles, item_bytes, static_cast<char*>(to));
  }
}

}  // namespace weft::cuda
