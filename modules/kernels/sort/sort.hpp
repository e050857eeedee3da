// Sorts each segment of a batch, in place and in ascending order. docs/ragged.md has examples.
#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include <weft/core/features.hpp>
#include <weft/cpu/parallel.hpp>
#include <weft/kernels/sort/kernel.hpp>
#include <weft/kernels/sort/stable.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft::sort {

/// Returns the schedule that designs/sort.design has as its default.
Schedule default_schedule();

namespace detail {

template <Key K>
Segments<WordOf<K>> as_words(const RaggedView<K>& keys) {
  return {keys.template as<WordOf<K>>(), Order<WordOf<K>>::template of<K>()};
}

template <class Word>
Counters sort_words(const Segments<Word>& batch, const Schedule& schedule);

inline void expect_value_for_each_key(std::size_t keys, std::size_t values) {
  if (keys != values) throw Error("there are {} keys, but {} values", keys, values);
}

/// Moves value `sources[i]` to place i.
template <class V>
void move_values(std::span<V> values, std::span<const std::uint32_t> sources) {
  std::vector<V> old(std::move_iterator(values.begin()), std::move_iterator(values.end()));
  for_each_range(values.size(), kCopyRange, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) values[i] = std::move(old[sources[i]]);
  });
}

template <class Word>
double entropy_of(std::span<const Word> keys, std::size_t samples = 1024);

template <class Word>
const Schedule& schedule_for(const RaggedView<const Word>& keys, bool gpu);

}  // namespace detail

/// Returns the schedule that `segments` uses if it is given none. If `gpu` is true, the schedule's
/// device may be a GPU.
template <Key K>
const Schedule& schedule_for(const RaggedView<K>& keys, bool gpu = false) {
  return detail::schedule_for(keys.template as<const WordOf<K>>(), gpu);
}

/// Sorts each segment. NaNs come last, and -0 comes before +0. A call that throws has written
/// nothing.
template <Key K>
Counters segments(const RaggedView<K>& keys, const Schedule& schedule) {
  return detail::sort_words(detail::as_words(keys), schedule);
}

template <Key K>
Counters segments(const RaggedView<K>& keys) {
  return segments(keys, schedule_for(keys));
}

/// Sorts each segment stably, and moves each value with its key. `values` is laid out like
/// `keys.values()`.
template <Key K, class V>
Counters segments(const RaggedView<K>& keys, std::span<V> values, const Schedule& schedule) {
  detail::expect_value_for_each_key(keys.values().size(), values.size());
  const auto move_values = [values](std::size_t first, std::span<const std::uint32_t> sources) {
    detail::move_values(values.subspan(first, sources.size()), sources);
  };
  return detail::sort_stably(detail::as_words(keys), move_values, schedule);
}

template <Key K, class V>
Counters segments(const RaggedView<K>& keys, std::span<V> values) {
  return segments(keys, values, schedule_for(keys));
}

/// Returns the features of any ragged batch, plus the entropy of the keys.
template <class K>
Features features_of(const RaggedView<K>& keys) {
  Features features = weft::features_of(keys);
  using Word = const WordOf<std::remove_const_t<K>>;
  features.entropy = detail::entropy_of(keys.template as<Word>().covered());
  return features;
}

}  // namespace weft::sort
