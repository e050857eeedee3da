#include <weft/kernels/sort/sort.hpp>

#include <cmath>

#include <weft/cpu/execute.hpp>
#include <weft/kernels/sort/digits.hpp>
#include <weft/kernels/sort/radix.hpp>
#include <weft/select/selector.hpp>

namespace weft::sort {

std::vector<Variant> variants() {
  const auto demand = [](double overhead) {
    return [=](Shape shape) {
      const auto comparisons = static_cast<double>(shape.cost());
      return Demand{overhead + 7 * comparisons,
                    8.0 * shape.length * std::max(shape.width - 7.0, 1.0)};
    };
  };
  const std::vector parameters{kMethod, kNetworkRows, kRadixBits};
  return {{kPerLane, without_compaction(), parameters, demand(100)},
          {kPerVector, without_compaction(), parameters, demand(600)}};
}

Schedule default_schedule() {
  return {.variant = std::string(kPerLane),
          .binning = binning::None{},
          .balancing = balancing::MergePath{},
          .compaction = compaction::None{}};
}

namespace detail {
namespace {

/// One round of the stable sort: reorders the indexes in `sources` by one digit of their keys.
template <class Packed, class Word>
Counters sort_by_digit(Digits digits, std::span<const Word> keys,
                       std::span<const std::size_t> offsets, std::vector<std::size_t>& sources,
                       const SortWords& sort) {
  std::vector<Packed> words(keys.size());
  for_each_item(words.size(), [&](std::size_t i) {
    words[i] = digits.pack<Packed>(keys[sources.empty() ? i : sources[i]], i);
  });
  const Counters counters = sort(Segments<Packed>{{words, offsets}});
  std::vector<std::size_t> next(words.size());
  for_each_item(words.size(), [&](std::size_t i) {
    next[i] = sources.empty() ? digits.place(words[i]) : sources[digits.place(words[i])];
  });
  sources = std::move(next);
  return counters;
}

}  // namespace

template <class Word>
Counters sort_words(const Segments<Word>& batch, const Schedule& schedule) {
  batch.keys.expect_shapes();
  return execute(batch, schedule);
}

template <class Word>
Counters sort_stably(const Segments<Word>& batch, std::vector<std::size_t>& sources,
                     const SortWords& sort) {
  const std::span<Word> destination = batch.keys.covered();
  const std::vector<std::size_t> offsets = batch.keys.offsets_from_0();
  std::vector<Word> keys(destination.begin(), destination.end());
  batch.order.encode_all(keys);
  Counters counters;
  for (Digits digits(varying_bits<Word>(keys), keys.size()); !digits.done(); digits.advance()) {
    const auto round = digits.are_narrow() ? sort_by_digit<std::uint32_t, Word>
                                           : sort_by_digit<std::uint64_t, Word>;
    counters += round(digits, keys, offsets, sources, sort);
  }
  for_each_item(sources.size(),
                [&](std::size_t i) { destination[i] = batch.order.decode(keys[sources[i]]); });
  counters.items = batch.size();
  return counters;
}

/// Estimates an upper bound on the keys' entropy, in bits: the sum of each bit's own entropy, over
/// a sample.
template <class Word>
double entropy_of(std::span<const Word> keys, std::size_t samples) {
  const std::size_t stride = keys.size() / samples | 1;
  std::array<Word, 8 * sizeof(Word)> ones{};
  Word count = 0;
  for (std::size_t i = 0; i < keys.size(); i += stride, ++count) {
    for (std::size_t bit = 0; bit < ones.size(); ++bit) ones[bit] += keys[i] >> bit & 1;
  }
  double entropy = 0;
  for (const Word set : ones) {
    if (set == 0 || set == count) continue;
    const double p = static_cast<double>(set) / static_cast<double>(count);
    entropy -= p * std::log2(p) + (1 - p) * std::log2(1 - p);
  }
  return entropy;
}

template <class Word>
const Schedule& schedule_for(const RaggedView<const Word>& keys, bool gpu) {
  constexpr std::size_t kMinWorkToPredict = 1 << 21;  // keys: some milliseconds
  return choose_schedule<variants, default_schedule>(
      "sort", keys.covered().size(), kMinWorkToPredict, gpu, [&] {
        Features features = Features::estimate(keys.offsets());
        features.entropy = entropy_of(keys.covered(), 16);
        return features;
      });
}

template const Schedule& schedule_for(const RaggedView<const std::uint32_t>&, bool);
template const Schedule& schedule_for(const RaggedView<const std::uint64_t>&, bool);
template Counters sort_words(const Segments<std::uint32_t>&, const Schedule&);
template Counters sort_words(const Segments<std::uint64_t>&, const Schedule&);
template Counters sort_stably(const Segments<std::uint32_t>&, std::vector<std::size_t>&,
                              const SortWords&);
template Counters sort_stably(const Segments<std::uint64_t>&, std::vector<std::size_t>&,
                              const SortWords&);
template double entropy_of(std::span<const std::uint32_t>, std::size_t);
template double entropy_of(std::span<const std::uint64_t>, std::size_t);

}  // namespace detail
}  // namespace weft::sort
