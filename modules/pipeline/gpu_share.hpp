// How a block finds and gathers its share of a step's input queues. Only .cu files include this.
//
// Every block reads the sizes of all the tiles, and so they agree on their shares without talking
// to each other. Items that have parents and are in order are divided between families, and the
// queues of several links are then merged. So a link stays in order through a whole graph, and
// nothing has to be sorted.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include <weft/cuda/algorithms.hpp>
#include <weft/pipeline/aggregate.hpp>
#include <weft/pipeline/gpu_block_arrays.hpp>

namespace weft::cuda::detail {

/// Consecutive items of one queue.
template <class T>
struct TiledItems {
  const Tile* tiles;
  std::span<const std::uint64_t> starts;  ///< of those tiles in the queue, and the end of the last
  std::uint64_t begin;
  std::uint64_t size;

  WEFT_DEVICE const T& operator[](std::uint64_t i) const {
    const std::size_t tile = owner_of(starts, begin + i);
    return static_cast<const T*>(tiles[tile].items)[begin + i - starts[tile]];
  }

  /// The slice keeps only its own tiles, which makes its searches short.
  WEFT_DEVICE TiledItems slice(std::uint64_t from, std::uint64_t to) const {
    if (from == to) return {};
    const std::size_t first = owner_of(starts, begin + from);
    const std::size_t last = owner_of(starts, begin + to - 1);
    return {tiles + first, starts.subspan(first, last - first + 2), begin + from, to - from};
  }

  /// The index of the first item for which `holds(item)` is true, by binary search.
  template <class Predicate>
  WEFT_DEVICE std::uint64_t find(Predicate holds) const {
    return first_where(std::uint64_t{0}, size, [&](std::uint64_t i) { return holds((*this)[i]); });
  }

  /// Whether a tile is in order, in itself and after the items before it.
  WEFT_DEVICE bool is_in_order(std::size_t tile) const {
    if (tiles[tile].size == 0) return true;
    return tiles[tile].in_order &&
           (starts[tile] == 0 ||
            tiles[owner_of(starts, starts[tile] - 1)].last_key <= tiles[tile].first_key);
  }
};

template <class T>
struct Share {
  std::span<T> items;  ///< the block may overwrite them

  // The block's range of the parents below StepSetup::expected_parents.
  std::uint32_t first_expected = 0;
  std::uint32_t expected = 0;
};

/// The number of items for each block. Few items go to few blocks, so that they fill whole warps.
WEFT_DEVICE std::uint64_t share_of(std::uint64_t items) {
  return std::max<std::uint64_t>((items + gridDim.x - 1) / gridDim.x, +kWarpLanes);
}

template <class T>
WEFT_DEVICE std::uint64_t size_of(std::span<const TiledItems<T>> links) {
  std::uint64_t size = 0;
  WEFT_UNROLL_NEVER
  for (const TiledItems<T>& link : links) size += link.size;
  return size;
}

/// Puts the links end to end, and returns the part of each that is in the block's equal share.
template <class T>
WEFT_DEVICE std::span<const TiledItems<T>> cut_evenly(BlockArrays& arrays,
                                                      std::span<const TiledItems<T>> links) {
  const std::uint64_t share = share_of(size_of(links));
  return arrays.tabulate<TiledItems<T>>(links.size(), [&](std::size_t link) {
    const std::uint64_t before = size_of(links.first(link));
    const auto start_of = [&](std::uint64_t block) {
      return std::min(std::max(block * share, before) - before, links[link].size);
    };
    return links[link].slice(start_of(blockIdx.x), start_of(blockIdx.x + 1));
  });
}

/// The first parent of a block's share. The blocks get equal numbers of the expected parents if
/// there are any, and otherwise about equal numbers of the items of the largest link.
template <class T>
WEFT_DEVICE std::uint64_t first_parent_of(std::uint64_t block, std::span<const TiledItems<T>> links,
                                          std::uint32_t expected_parents) {
  if (block == 0) return 0;
  if (block == gridDim.x) return UINT64_MAX;
  if (expected_parents > 0) return block * share_of(expected_parents);
  const TiledItems<T>* largest = links.data();
  WEFT_UNROLL_NEVER
  for (const TiledItems<T>& link : links) largest = link.size > largest->size ? &link : largest;
  const std::uint64_t first = block * share_of(largest->size);
  return first < largest->size ? parent_in(family_key((*largest)[first])) : UINT64_MAX;
}

/// Returns the part of each link that belongs to the block's parents. The links must be in order.
template <class T>
WEFT_DEVICE std::span<const TiledItems<T>> cut_between_families(
    BlockArrays& arrays, std::span<const TiledItems<T>> links, std::uint32_t expected_parents) {
  const std::span cuts = arrays.tabulate<std::uint64_t>(2 * links.size(), [&](std::size_t i) {
    const std::uint64_t parent = first_parent_of(blockIdx.x + i % 2, links, expected_parents);
    return links[i / 2].find([&](const T& item) { return parent_in(family_key(item)) >= parent; });
  });
  return arrays.tabulate<TiledItems<T>>(links.size(), [&](std::size_t link) {
    return links[link].slice(cuts[2 * link], cuts[2 * link + 1]);
  });
}

/// Copies the parts to one array. If `merge` is set, they are merged stably by family_key.
template <class T>
WEFT_DEVICE std::span<T> gather(BlockArrays& arrays, std::span<const TiledItems<T>> parts,
                                bool merge) {
  const std::span items = arrays.allocate<T>(size_of(parts));
  WEFT_UNROLL_NEVER
  for (std::size_t own = 0; own < parts.size(); ++own) {
    const TiledItems<T> part = parts[own];
    const auto items_before = [&](const T& item, std::size_t other) {
      if constexpr (Element<T>) {
        const auto comes_later = [&, key = family_key(item)](const T& next) {
          return other < own ? family_key(next) > key : family_key(next) >= key;
        };
        if (merge) return parts[other].find(comes_later);
      }
      return other < own ? parts[other].size : 0;
    };
    arrays.for_each(part.size, [&](std::size_t i) {
      const T& item = part[i];
      std::size_t place = i;
      WEFT_UNROLL_NEVER
      for (std::size_t other = 0; other < parts.size(); ++other)
        place += other == own ? 0 : items_before(item, other);
      items[place] = item;
    });
  }
  return items;
}

/// Stops the block if the step needs whole families, and its input is not in order.
template <class T>
WEFT_DEVICE Share<T> take_share(BlockArrays& arrays, const StepSetup& step) {
  const auto expect_order = [&](bool in_order) {
    if (in_order || !step.whole_families) return;
    arrays.stop(kOutOfOrder);
    arrays.sync();
  };
  if (step.fused) {
    const Tile& own = step.inputs[0][blockIdx.x];
    expect_order(own.size == 0 || own.in_order);
    return {{static_cast<T*>(own.items), own.size}};
  }

  const std::span links = arrays.allocate<TiledItems<T>>(step.input_count);
  bool by_family = Element<T> && (step.whole_families || links.size() > 1);
  WEFT_UNROLL_NEVER
  for (std::size_t i = 0; i < links.size(); ++i) {
    const std::span tiles = step.inputs[i];
    const std::span starts =
        arrays.starts_of(tiles.size(), [&](std::size_t tile) { return tiles[tile].size; });
    const TiledItems<T> link{tiles.data(), starts, 0, starts[tiles.size()]};
    if (threadIdx.x == 0) links[i] = link;
    by_family = by_family && arrays.all_of(tiles.size(), [&](std::size_t tile) {
      return link.is_in_order(tile);
    });
  }
  arrays.sync();

  if constexpr (Element<T>) {
    expect_order(by_family);
    if (by_family) {
      const std::uint32_t all = step.expected_parents;
      const auto first_of = [&](std::uint64_t block) {
        return static_cast<std::uint32_t>(std::min<std::uint64_t>(block * share_of(all), all));
      };
      return {gather(arrays, cut_between_families<T>(arrays, links, all), true),
              first_of(blockIdx.x), first_of(blockIdx.x + 1) - first_of(blockIdx.x)};
    }
  }
  return {gather(arrays, cut_evenly<T>(arrays, links), false)};
}

}  // namespace weft::cuda::detail
