#include <weft/kernels/sort/sort.hpp>

#include <cmath>

#include <weft/cpu/execute.hpp>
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

template <class Word>
Counters sort_words(const Segments<Word>& batch, const Schedule& schedule) {
  batch.keys.expect_shapes();
  return execute(batch, schedule);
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
template double entropy_of(std::span<const std::uint32_t>, std::size_t);
template double entropy_of(std::span<const std::uint64_t>, std::size_t);

}  // namespace detail
}  // namespace weft::sort
