// Ragged batches on a GPU, and helpers that send a large batch from the host in portions.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <weft/core/counters.hpp>
#include <weft/core/ragged.hpp>
#include <weft/cuda/stream.hpp>

namespace weft::cuda {

/// A view of a ragged batch whose arrays are both on the GPU. The offsets must run from 0 up to the
/// number of values; that is not checked.
template <class T>
struct RaggedSpan {
  std::span<T> values;
  std::span<const std::size_t> offsets;

  constexpr std::size_t size() const { return offsets.size() - 1; }
};

template <class T>
struct RaggedArray {
  Array<T> values;
  Array<std::size_t> offsets;

  RaggedSpan<T> span() const { return {values.span(), offsets.view()}; }
  RaggedSpan<const T> view() const { return {values.view(), offsets.view()}; }
};

template <class T>
RaggedArray<std::remove_const_t<T>> upload(Stream& stream, const RaggedView<T>& batch) {
  const std::vector<std::size_t> offsets = batch.offsets_from_0();
  return {stream.upload(batch.covered()), stream.upload(std::span(offsets))};
}

/// Calls `run(first, count)` for consecutive ranges of items, each small enough to leave most of
/// the GPU's memory for the work on it. An item is never cut, so one that is too large fails for
/// lack of memory.
template <class BytesOf, class Run>
Counters in_portions(const Stream& stream, std::size_t items, BytesOf bytes_of, Run run) {
  const std::size_t portion = stream.gpu().working_memory() / 16;
  Counters counters;
  for (std::size_t first = 0, count = 1; first < items; first += std::exchange(count, 1)) {
    for (std::size_t bytes = bytes_of(first); first + count < items; ++count) {
      bytes += bytes_of(first + count);
      if (bytes > portion) break;
    }
    counters += run(first, count);
  }
  return counters;
}

/// Calls `run(portion, first)`, where `first` is the number of the portion's first item.
template <class T, class Run>
Counters in_portions(const Stream& stream, const RaggedView<T>& batch, Run run) {
  return in_portions(
      stream, batch.size(), [&](std::size_t item) { return batch[item].size_bytes() + 16; },
      [&](std::size_t first, std::size_t count) {
        return run(RaggedView<T>(batch.values(), batch.offsets().subspan(first, count + 1)), first);
      });
}

}  // namespace weft::cuda
