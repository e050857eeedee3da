// Binning groups items of similar size, so that the items in one vector finish together. A
// strategy's `key` maps each shape to a number, by which the items are sorted. If its `kBinPerKey`
// is true, each distinct key gets a bin of its own. A strategy with no `key` keeps the input order.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <weft/core/item.hpp>

namespace weft::binning {

/// An order of the items, cut into bins. Items of two bins never share a vector.
struct Bins {
  std::vector<ItemIndex> order;
  std::vector<std::size_t> ends;  ///< where each bin ends in `order`
};

inline Bins one_bin(std::size_t items) {
  Bins bins{std::vector<ItemIndex>(items), {items}};
  std::iota(bins.order.begin(), bins.order.end(), ItemIndex{0});
  return bins;
}

/// Orders the items by descending key, so that the small items come last and fill the lanes that
/// large ones leave free. This is a stable radix sort that skips the bits in which all keys agree.
inline Bins one_sorted_bin(std::span<const std::uint64_t> keys) {
  Bins bins = one_bin(keys.size());
  std::uint64_t differing = 0;
  for (const std::uint64_t key : keys) differing |= key ^ keys.front();
  std::vector<ItemIndex> sorted(keys.size());
  const std::uint64_t digit = keys.size() < 4096 ? 0xFF : 0x7FF;
  while (differing != 0) {
    const int shift = std::countr_zero(differing);
    differing &= ~(digit << shift);
    std::vector<ItemIndex> next(digit + 1);
    for (const std::uint64_t key : keys) ++next[~key >> shift & digit];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), ItemIndex{0});
    for (const ItemIndex item : bins.order) sorted[next[~keys[item] >> shift & digit]++] = item;
    std::swap(bins.order, sorted);
  }
  return bins;
}

/// Makes a bin for each distinct key, in descending order of key.
inline Bins bin_for_each_key(std::span<const std::uint64_t> keys) {
  Bins bins = one_sorted_bin(keys);
  bins.ends.clear();
  for (std::size_t end = 1; end <= keys.size(); ++end) {
    if (end == keys.size() || keys[bins.order[end]] != keys[bins.order[end - 1]]) {
      bins.ends.push_back(end);
    }
  }
  return bins;
}

template <class Strategy>
concept Keyed = requires(Strategy strategy, Shape shape) { strategy.key(shape); };

template <class Strategy>
Bins bins_of(const Strategy& strategy, std::span<const Shape> shapes) {
  if constexpr (Keyed<Strategy>) {
    std::vector<std::uint64_t> keys(shapes.size());
    std::ranges::transform(shapes, keys.begin(), [&](Shape shape) { return strategy.key(shape); });
    return Strategy::kBinPerKey ? bin_for_each_key(keys) : one_sorted_bin(keys);
  } else {
    return one_bin(shapes.size());
  }
}

/// A sort key in which width is more significant than length: a vector's step costs as much as its
/// widest item's, whereas compaction can make up for unequal lengths.
constexpr std::uint64_t width_then_length(Shape shape) {
  return std::uint64_t{shape.width} << 32 | shape.length;
}

}  // namespace weft::binning
