#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include <weft/cuda/free_ranges.hpp>

namespace weft::cuda {

/// Memory that is allocated from CUDA in a few large blocks, and that the host divides into arrays.
/// It grows during a job's first batches, and later batches allocate nothing from CUDA. It needs no
/// CUDA memory pool, which some virtual GPUs lack. All threads may call it at once.
class Heap {
 public:
  enum class Kind : bool { device, pinned };

  /// The size and the address of everything that is taken are multiples of this.
  static constexpr std::size_t kAlignment = 256;

  Heap(int gpu, Kind kind, std::size_t max_bytes) : gpu_(gpu), kind_(kind), room_(max_bytes) {}
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  /// Returns null if there is no room. Adds 1 to `allocations` if it had to allocate a block.
  std::byte* take(std::size_t bytes, std::uint64_t& allocations);

  /// Empties `ranges`. No work that is still queued on a stream may use them.
  void give_back(FreeRanges& ranges);

 private:
  bool add_block(std::size_t bytes);
  void free_block(std::span<std::byte> block);
  void free_unused_blocks();

  const int gpu_;
  const Kind kind_;

  std::mutex mutex_;
  std::size_t room_;  ///< the bytes that may still be allocated
  std::size_t next_block_ = std::size_t{4} << 20;
  std::vector<std::span<std::byte>> blocks_;
  FreeRanges free_;
};

}  // namespace weft::cuda
