// An item is one independent piece of a kernel's work, such as a pair of sequences to align.
#pragma once

#include <cstdint>
#include <span>

namespace weft {

/// An item's index in its batch. Strategies reorder the indexes, and never move the items.
using ItemIndex = std::uint32_t;
using ItemList = std::span<const ItemIndex>;

/// An item's size, which is all that a strategy knows about it: the item takes `length` steps, and
/// each step is `width` units of work.
struct Shape {
  std::uint32_t length = 1;
  std::uint32_t width = 1;

  constexpr std::uint64_t cost() const { return std::uint64_t{length} * width; }
  bool operator==(const Shape&) const = default;
};

}  // namespace weft
