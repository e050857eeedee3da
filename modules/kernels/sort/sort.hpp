// Sorts each segment of a batch, in place and in ascending order. docs/ragged.md has examples.
#pragma once

#include <functional>
#include <span>
#include <type_traits>
#include <variant>
#include <vector>

#include <weft/core/features.hpp>
#include <weft/cpu/parallel.hpp>
#include <weft/kernels/sort/kernel.hpp>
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

/// SortWords sorts a batch of 32-bit or 64-bit words, on the CPU or on a GPU.
using AnySegments = std::variant<Segments<std::uint32_t>, Segments<std::uint64_t>>;
using SortWords = std::function<Counters(const AnySegments&)>;

/// Sorts the keys stably. `sources` gets each sorted key's old index, counted from the start of the
/// first segment. It stays empty if all keys are equal.
template <class Word>
Counters sort_stably(const Segments<Word>& batch, std::vector<std::size_t>& sources,
                     const SortWords& sort);

template <Key K, class V>
Counters sort_pairs(const RaggedView<K>& keys, std::span<V> values, const auto& sort) {
  if (keys.values().size() != values.size()) {
    throw Error("there are {} keys, but {} values", keys.values().size(), values.size());
  }
  std::vector<std::size_t> sources;
  const Counters counters = sort_stably(
      as_words(keys), sources, [&](const AnySegments& any) { return std::visit(sort, any); });
  if (sources.empty()) return counters;
  const std::span<V> moved = values.subspan(keys.offsets().front(), sources.size());
  std::vector<V> old(std::move_iterator(moved.begin()), std::move_iterator(moved.end()));
  for_each_item(sources.size(), [&](std::size_t i) { moved[i] = std::move(old[sources[i]]); });
  return counters;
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
  return detail::sort_pairs(keys, values,
                            [&](const auto& words) { return detail::sort_words(words, schedule); });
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
