// The emulated GPUs' memory, and the pinned memory that they all reach.
#pragma once

#include <cstddef>
#include <map>
#include <optional>

namespace weft::emulator {

class Memory {
 public:
  /// The owner of pinned memory. Other owners are the GPUs' numbers.
  static constexpr int kHost = -1;

  /// Null if the owner has no room. It holds poison.
  void* allocate(int owner, std::size_t bytes);
  void free(void* memory);
  std::size_t used_by(int owner) const;

  /// Nothing unless all the bytes lie in one allocation.
  std::optional<int> owner_of(const void* address, std::size_t bytes) const;

  /// A GPU's memory is mapped only while its work runs.
  void expose(int gpu, bool exposed) const;

 private:
  struct Allocation {
    int owner;
    std::size_t bytes;
  };

  std::map<std::byte*, Allocation, std::less<>> allocations_;
};

}  // namespace weft::emulator
