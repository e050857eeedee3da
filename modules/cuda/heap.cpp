#include <weft/cuda/heap.hpp>

#include <algorithm>

#include <weft/cuda/check.hpp>

namespace weft::cuda {

Heap::~Heap() {
  for (const std::span<std::byte> block : blocks_) free_block(block);
}

std::byte* Heap::take(std::size_t bytes, std::uint64_t& allocations) {
  const std::scoped_lock lock(mutex_);
  if (std::byte* const start = free_.take(bytes)) return start;
  // Blocks double in size, but leave room for a large array that may come later.
  const std::size_t most = blocks_.empty() ? room_ : room_ / 2;
  const std::size_t usual = std::min(next_block_, most) / kAlignment * kAlignment;
  if (!add_block(std::max(bytes, usual))) {
    free_unused_blocks();
    if (!add_block(bytes)) return nullptr;
  }
  next_block_ = std::max(next_block_, 2 * usual);
  ++allocations;
  return free_.take(bytes);
}

void Heap::give_back(FreeRanges& ranges) {
  const std::scoped_lock lock(mutex_);
  free_.take_all_of(ranges);
}

bool Heap::add_block(std::size_t bytes) {
  if (bytes > room_) return false;
  check(cudaSetDevice(gpu_), "be opened");
  // One more byte is allocated, so that the ranges of two blocks are never adjacent and merged.
  void* start = nullptr;
  const cudaError_t status =
      kind_ == Kind::device ? cudaMalloc(&start, bytes + 1) : cudaMallocHost(&start, bytes + 1);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    return false;
  }
  check(status, "allocate memory");
  room_ -= bytes;
  free_.add(blocks_.emplace_back(static_cast<std::byte*>(start), bytes));
  return true;
}

void Heap::free_block(std::span<std::byte> block) {
  cudaSetDevice(gpu_);
  kind_ == Kind::device ? cudaFree(block.data()) : cudaFreeHost(block.data());
  room_ += block.size();
}

void Heap::free_unused_blocks() {
  std::erase_if(blocks_, [&](std::span<std::byte> block) {
    const bool unused = free_.remove(block);
    if (unused) free_block(block);
    return unused;
  });
}

}  // namespace weft::cuda
