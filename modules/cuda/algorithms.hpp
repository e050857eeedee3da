// Data-parallel building blocks for GPU stages, with one thread for each item. They take
// `[=] __device__` lambdas, which nvcc allows in free functions. The functions that emit items keep
// the input's order.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>

#include <weft/core/portable.hpp>
#include <weft/cuda/launch.hpp>
#include <weft/cuda/primitives.hpp>

namespace weft::cuda {
namespace detail {

template <class Visit>
__global__ void visit_each(std::size_t count, Visit visit) {
  for (std::size_t i = thread_in_grid(); i < count; i += std::size_t{gridDim.x} * blockDim.x) {
    visit(i);
  }
}

}  // namespace detail

/// Calls `visit(i)` for each i below `count`.
template <class Visit>
void for_each(Stream& stream, std::size_t count, Visit visit) {
  constexpr unsigned kThreads = 128;
  const std::size_t blocks =
      std::min<std::size_t>((count + kThreads - 1) / kThreads, stream.gpu().multiprocessors() * 64);
  if (count == 0) return;
  launch(stream, detail::visit_each<Visit>, {static_cast<unsigned>(blocks), kThreads}, count,
         visit);
}

/// Returns an array of `make(i)` for each i below `count`.
template <class Out, class Make>
Array<Out> tabulate(Stream& stream, std::size_t count, Make make) {
  Array<Out> result = stream.allocate<Out>(count);
  for_each(stream, count,
           [make, out = result.data()] __device__(std::size_t i) { out[i] = make(i); });
  return result;
}

/// Returns the exclusive prefix sums of `size(i)`: `count + 1` values, of which the last is the
/// total.
template <class Size>
Array<std::uint64_t> starts_of(Stream& stream, std::size_t count, Size size) {
  Array<std::uint64_t> starts = tabulate<std::uint64_t>(
      stream, count + 1, [=] __device__(std::size_t i) { return i < count ? size(i) : 0; });
  exclusive_sum(stream, starts.span());
  return starts;
}

/// Returns the total, from the result of `starts_of`. Waits for the stream.
inline std::uint64_t total_of(Stream& stream, const Array<std::uint64_t>& starts) {
  return stream.fetch(starts.data() + starts.size() - 1);
}

/// Returns the i for which starts[i] <= place < starts[i + 1].
WEFT_DEVICE std::size_t owner_of(std::span<const std::uint64_t> starts, std::uint64_t place) {
  return first_where(std::size_t{0}, starts.size(),
                     [&](std::size_t i) { return starts[i] > place; }) -
         1;
}

template <class T>
struct Emit {
  T* out = nullptr;
  std::uint64_t count = 0;

  constexpr void operator()(const T& item) {
    if (out != nullptr) out[count] = item;
    ++count;
  }
};

/// Returns all that `visit(i, emit)` emits, for each i below `count`. `visit` is called up to twice
/// for each i: first only to count its outputs, and then to write them.
template <class Out, class Visit>
Array<Out> expand(Stream& stream, std::size_t count, Visit visit) {
  const Array<std::uint64_t> starts = starts_of(stream, count, [=] __device__(std::size_t i) {
    Emit<Out> emit;
    visit(i, emit);
    return emit.count;
  });
  Array<Out> result = stream.allocate<Out>(total_of(stream, starts));
  if (result.empty()) return result;
  for_each(stream, count,
           [visit, at = starts.data(), out = result.data()] __device__(std::size_t i) {
             Emit<Out> emit{out + at[i]};
             if (at[i + 1] > at[i]) visit(i, emit);
           });
  return result;
}

inline void expect_indexable(std::size_t items) {
  if (items > std::numeric_limits<ItemIndex>::max()) {
    throw DeviceMemoryError("the GPU cannot take {} items at once", items);
  }
}

/// Returns the items, stably sorted by ascending `key(item)`, which has at most `key_bits` bits.
template <class T, class Key>
Array<T> sorted_by(Stream& stream, const Array<T>& items, Key key, int key_bits) {
  expect_indexable(items.size());
  const T* const in = items.data();
  KeyedItems unsorted{.keys = stream.allocate<std::uint64_t>(items.size())};
  std::uint64_t* const keys = unsorted.keys.data();
  unsorted.items = tabulate<ItemIndex>(stream, items.size(), [=] __device__(std::size_t i) {
    keys[i] = key(in[i]);
    return ItemIndex(i);
  });
  const KeyedItems order = sorted(stream, unsorted, key_bits);
  const ItemIndex* const from = order.items.data();
  return tabulate<T>(stream, items.size(), [=] __device__(std::size_t i) { return in[from[i]]; });
}

/// Items in the order of their bins, and where each bin starts.
struct Histogram {
  Array<ItemIndex> order;
  Array<std::uint64_t> starts;
};

/// Groups the item indexes by `bin_of(item)`, which must be below `bins`. The order within a bin is
/// not deterministic.
template <class BinOf>
Histogram histogram(Stream& stream, std::size_t items, std::size_t bins, BinOf bin_of) {
  expect_indexable(items);
  const Array<unsigned> sizes = stream.zeros<unsigned>(bins);
  unsigned* const size = sizes.data();
  const Array<unsigned> places = tabulate<unsigned>(
      stream, items, [=] __device__(std::size_t i) { return atomicAdd(&size[bin_of(i)], 1U); });
  Histogram result{stream.allocate<ItemIndex>(items),
                   starts_of(stream, bins, [=] __device__(std::size_t bin) { return size[bin]; })};
  ItemIndex* const order = result.order.data();
  const std::uint64_t* const start = result.starts.data();
  const unsigned* const place = places.data();
  for_each(stream, items,
           [=] __device__(std::size_t i) { order[start[bin_of(i)] + place[i]] = ItemIndex(i); });
  return result;
}

}  // namespace weft::cuda
