// The sorts of sort.hpp, on a GPU, with the same results.
#pragma once

#include <weft/cuda/ragged.hpp>
#include <weft/kernels/sort/sort.hpp>

namespace weft::sort::gpu {
namespace detail {

template <class Word>
Counters sort_words(cuda::Stream& stream, cuda::RaggedSpan<Word> keys, Order<Word> order,
                    const Schedule& schedule);

template <class Word>
Counters sort_words(cuda::Stream& stream, const Segments<Word>& batch, const Schedule& schedule) {
  batch.keys.expect_shapes();
  return cuda::in_portions(
      stream, batch.keys, [&](RaggedView<Word> portion, std::size_t /*first*/) {
        const cuda::RaggedArray<Word> keys = cuda::upload(stream, portion);
        const Counters counters = sort_words(stream, keys.span(), batch.order, schedule);
        stream.download(keys.values.data(), portion.covered());
        return counters;
      });
}

}  // namespace detail

/// Sorts a batch that is already on the GPU.
template <Key K>
Counters segments(cuda::Stream& stream, cuda::RaggedSpan<K> keys,
                  const Schedule& schedule = default_schedule()) {
  using Word = WordOf<K>;
  const std::span words(reinterpret_cast<Word*>(keys.values.data()), keys.values.size());
  return detail::sort_words<Word>(stream, {words, keys.offsets}, Order<Word>::template of<K>(),
                                  schedule);
}

template <Key K>
Counters segments(cuda::Stream& stream, const RaggedView<K>& keys,
                  const Schedule& schedule = default_schedule()) {
  return detail::sort_words(stream, sort::detail::as_words(keys), schedule);
}

/// The values never leave the host, so they may be of any type.
template <Key K, class V>
Counters segments(cuda::Stream& stream, const RaggedView<K>& keys, std::span<V> values,
                  const Schedule& schedule = default_schedule()) {
  return sort::detail::sort_pairs(
      keys, values, [&](const auto& words) { return detail::sort_words(stream, words, schedule); });
}

}  // namespace weft::sort::gpu
