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

/// Sorts the keys stably. `sources`, on the GPU too, gets each sorted key's old index.
template <class Word>
Counters sort_stably(cuda::Stream& stream, cuda::RaggedSpan<Word> keys, Order<Word> order,
                     std::span<std::uint32_t> sources, const Schedule& schedule);

/// Moves value `sources[i]` to place i, on the GPU. `values` has one value for each source.
void move_values(cuda::Stream& stream, std::span<std::byte> values,
                 std::span<const std::uint32_t> sources);

template <Key K>
cuda::RaggedSpan<WordOf<K>> as_words(cuda::RaggedSpan<K> keys) {
  return {{reinterpret_cast<WordOf<K>*>(keys.values.data()), keys.values.size()}, keys.offsets};
}

}  // namespace detail

/// Sorts a batch that is already on the GPU.
template <Key K>
Counters segments(cuda::Stream& stream, cuda::RaggedSpan<K> keys,
                  const Schedule& schedule = default_schedule()) {
  return detail::sort_words(stream, detail::as_words(keys), Order<WordOf<K>>::template of<K>(),
                            schedule);
}

/// Sorts keys and values that are already on the GPU, stably. There must be fewer than 2^32.
template <Key K, class V>
  requires std::is_trivially_copyable_v<V>
Counters segments(cuda::Stream& stream, cuda::RaggedSpan<K> keys, std::span<V> values,
                  const Schedule& schedule = default_schedule()) {
  sort::detail::expect_value_for_each_key(keys.values.size(), values.size());
  const auto sources = stream.allocate<std::uint32_t>(values.size());
  const Counters counters = detail::sort_stably(
      stream, detail::as_words(keys), Order<WordOf<K>>::template of<K>(), sources.span(), schedule);
  detail::move_values(stream, std::as_writable_bytes(values), sources.view());
  stream.wait();
  return counters;
}

template <Key K>
Counters segments(cuda::Stream& stream, const RaggedView<K>& keys,
                  const Schedule& schedule = default_schedule()) {
  return detail::sort_words(stream, sort::detail::as_words(keys), schedule);
}

/// The values may be of any type. The GPU moves those that are trivially copyable. The host moves
/// any others, into the order that the GPU has found.
template <Key K, class V>
Counters segments(cuda::Stream& stream, const RaggedView<K>& keys, std::span<V> values,
                  const Schedule& schedule = default_schedule()) {
  sort::detail::expect_value_for_each_key(keys.values().size(), values.size());
  keys.expect_shapes();
  const auto bytes_of = [&](std::size_t item) {
    return keys[item].size() * (sizeof(K) + sizeof(V)) + 16;
  };
  return cuda::in_portions(
      stream, keys.size(), bytes_of, [&](std::size_t first, std::size_t count) {
        const RaggedView<K> portion(keys.values(), keys.offsets().subspan(first, count + 1));
        const std::span<V> own = values.subspan(keys.offsets()[first], portion.covered().size());
        const cuda::RaggedArray<K> sent = cuda::upload(stream, portion);
        const auto sources = stream.allocate<std::uint32_t>(own.size());
        const Counters counters =
            detail::sort_stably(stream, detail::as_words(sent.span()),
                                Order<WordOf<K>>::template of<K>(), sources.span(), schedule);
        if constexpr (std::is_trivially_copyable_v<V>) {
          const cuda::Array<V> moved = stream.upload(own);
          detail::move_values(stream, std::as_writable_bytes(moved.span()), sources.view());
          stream.download(moved.data(), own);
        } else {
          sort::detail::move_values(own, stream.download(sources));
        }
        stream.download(sent.values.data(), portion.covered());
        return counters;
      });
}

}  // namespace weft::sort::gpu
