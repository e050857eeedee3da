#pragma once

#include <cstdint>

namespace gpualign {

/// Every `count`th fragment of an input, from the one numbered `index`.
struct Shard {
  std::uint32_t index = 0;
  std::uint32_t count = 1;

  bool holds(std::uint64_t fragment) const { return count == 1 || fragment % count == index; }
  std::uint64_t first_from(std::uint64_t fragment) const {
    return fragment + (index + count - fragment % count) % count;
  }
};

}  // namespace gpualign
