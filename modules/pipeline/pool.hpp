// The memory behind a stage's scratch space and its arenas, whose sizes are not known beforehand.
//
// On the CPU a pool grows. On a GPU it cannot grow during a launch, so a thread that finds it full
// ends at once. The host then enlarges the pool and repeats the launch: see gpu_transaction.hpp.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <weft/core/portable.hpp>

namespace weft {

struct BytePool {
  /// Scratch memory is claimed in multiples of this, so that it can hold values of any type.
  static constexpr std::size_t kAlignment = 16;
  static constexpr std::size_t aligned(std::size_t bytes) {
    return (bytes + kAlignment - 1) / kAlignment * kAlignment;
  }

  std::byte* data = nullptr;
  unsigned long long used = 0;  ///< in bytes; above `capacity` if a GPU's thread found it full
  unsigned long long capacity = 0;
  std::size_t (*claim_on_host)(BytePool&, std::size_t bytes) = nullptr;

  /// Takes bytes from the pool, and returns their offset from `data`, which the call may change.
  WEFT_PORTABLE std::size_t claim(std::size_t bytes) {
#ifdef __CUDA_ARCH__
    const std::size_t offset = atomicAdd(&used, static_cast<unsigned long long>(bytes));
    if (offset + bytes > capacity) asm volatile("exit;" ::: "memory");
    return offset;
#else
    return claim_on_host(*this, bytes);
#endif
  }
};

/// A pool in the host's memory. When it is full it moves to a larger block, and keeps the old one
/// so that pointers into it stay valid.
class HostPool : public BytePool {
 public:
  /// Whether the bytes claimed so far are copied to a new block, so that their offsets stay valid.
  enum class Offsets : bool { transient, kept };

  explicit HostPool(Offsets offsets = Offsets::kept);
  HostPool(const HostPool&) = delete;
  HostPool& operator=(const HostPool&) = delete;

  /// Frees all blocks but the one in use.
  void free_old_blocks() {
    if (blocks_.size() > 1) blocks_.erase(blocks_.begin(), blocks_.end() - 1);
  }

 private:
  void move_to_new_block(std::size_t wanted);

  Offsets offsets_;
  std::vector<std::unique_ptr<std::byte[]>> blocks_;
};

}  // namespace weft
