#pragma once

#include <string_view>

#include <weft/core/parameter.hpp>
#include <weft/strategies/binning/bins.hpp>

namespace weft::binning {

/// Bins within a window that fits in the cache, so that a large batch is read from memory once,
/// from its start to its end. Items enter the window in input order. As soon as those of one
/// shape fill a vector, those leave together. When the window is full, all its items leave, ordered
/// as `sorted` orders them. A GPU has no use for a window, and sorts the whole batch.
struct Windowed {
  static constexpr std::string_view kName = "windowed";
  static constexpr bool kBinPerKey = false;
  static constexpr std::size_t kMaxLanes = 16;
  std::size_t kilobytes = 4096;  ///< the memory that the items in a full window read and write

  void parameters(auto&& visit) { visit(Parameter{"kilobytes", 1, 1 << 20}, kilobytes); }

  constexpr std::uint64_t key(Shape shape) const { return width_then_length(shape); }

  /// Returns the items in the order in which they leave the window. They have these shapes, and are
  /// numbered from `first`. An item takes `step_bytes` of memory for each unit of its length and of
  /// its width. `lanes` is a power of two, at most kMaxLanes.
  std::vector<ItemIndex> order(std::span<const Shape> shapes, ItemIndex first,
                               std::uint64_t step_bytes, std::size_t lanes) const;
};

}  // namespace weft::binning
