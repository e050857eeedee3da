#pragma once

#include <cstdint>

namespace gpualign {

/// The part of an input that `--shard` selects: every `count`th fragment (read or pair), starting
/// with number `index`. Fragments are numbered from 0.
struct Shard {
  std::uint32_t index = 0;
  std::uint32_t count = 1;

  bool holds(std::uint64_t fragment) const { return count == 1 || fragment % count == index; }
  /// The number of the shard's first fragment at or after `fragment`.
  std::uint64_t first_from(std::uint64_t fragment) const {
    return fragment + (index + count - fragment % count) % count;
  }
};

}  // namespace gpualign
