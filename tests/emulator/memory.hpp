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

  /// Null if the owner has no room.
  void* allocate(int owner, std::size_t bytes);
  void free(void* memory);
  std::size_t used_by(int owner) const;

  /// Notes an array within a GPU's allocation. Returns false if it overlaps another.
  bool begin_array(void* start, std::size_t bytes);

  /// Returns the array's size, or 0 if there is no such array.
  std::size_t end_array(void* start);

  /// Returns nullopt unless the address is in an allocation.
  std::optional<int> owner_of(const void* address) const;

  /// Whether all the bytes lie in one array of that GPU, or in one allocation of the host.
  bool holds(int owner, const void* start, std::size_t bytes) const;

  /// A GPU's memory is mapped only while its work runs.
  void expose(int gpu, bool exposed) const;

 private:
  struct Allocation {
    int owner;
    std::size_t bytes;
  };

  using Ranges = std::map<std::byte*, Allocation, std::less<>>;

  static std::optional<int> owner_in(const Ranges& ranges, const void* address, std::size_t bytes);

  Ranges allocations_;
  Ranges arrays_;
};

}  // namespace weft::emulator
