#pragma once

#include <cstdint>
#include <span>

namespace weft {

/// An item's place in its batch. Strategies reorder these and never touch the items.
using ItemIndex = std::uint32_t;
using ItemList = std::span<const ItemIndex>;

/// All that a strategy knows of an item: it takes `length` steps, each of `width` work.
struct Shape {
  std::uint32_t length = 1;
  std::uint32_t width = 1;

  constexpr std::uint64_t cost() const { return std::uint64_t{length} * width; }
  bool operator==(const Shape&) const = default;
};

}  // namespace weft
