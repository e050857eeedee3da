#pragma once

#include <cstddef>
#include <map>
#include <span>

namespace weft::cuda {

/// The unused parts of some memory, which it never touches. Adjacent ranges are merged.
class FreeRanges {
 public:
  bool empty() const { return sizes_.empty(); }

  void add(std::span<std::byte> range);

  /// Moves all the ranges of `other` to this object.
  void take_all_of(FreeRanges& other);

  /// Takes bytes from the start of the smallest range that has enough. Returns null if none has.
  std::byte* take(std::size_t bytes);

  /// Removes the range if it is one of these, exactly. Returns whether it was.
  bool remove(std::span<std::byte> range);

 private:
  std::map<std::byte*, std::size_t> sizes_;  ///< by the ranges' starts
};

}  // namespace weft::cuda
