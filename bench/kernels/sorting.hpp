// The sorting benchmark, which weft-bench and weft-bench-vqsort share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "bench/kernels/contest.hpp"
#include "bench/ragged_cases.hpp"

namespace weft::bench {

struct Keys {
  Ragged<std::uint32_t> unsorted;
  Ragged<std::uint32_t> sorted;
  Ragged<std::uint32_t> working;

  explicit Keys(const Case& batch)
      : unsorted(random_batch<std::uint32_t>(batch.draw(), 1)), sorted(unsorted) {
    for (std::size_t i = 0; i < sorted.size(); ++i) std::ranges::sort(sorted[i]);
  }
};

/// The keys of kLargePairsCase. Each key's value is its index, so that sorting the two packed into
/// one word is a stable sort.
struct Pairs {
  Ragged<std::uint32_t> keys = random_batch<std::uint32_t>(kLargePairsCase.draw(), 1);

  static std::uint64_t packed(std::uint32_t key, std::uint32_t value) {
    return std::uint64_t{key} << 32 | value;
  }

  /// Whether `pair_at(i)`, for each index i, gives each segment's own pairs in order.
  bool are_sorted(const auto& pair_at) const {
    const std::span<const std::size_t> offsets = keys.view().offsets();
    for (std::size_t segment = 0; segment < keys.size(); ++segment) {
      for (std::size_t i = offsets[segment]; i < offsets[segment + 1]; ++i) {
        const auto source = static_cast<std::uint32_t>(pair_at(i));
        if (source < offsets[segment] || source >= offsets[segment + 1]) return false;
        if (pair_at(i) != packed(keys.values()[source], source)) return false;
        if (i > offsets[segment] && pair_at(i - 1) >= pair_at(i)) return false;
      }
    }
    return true;
  }
};

inline double keys_in(const Case& batch) {
  const std::vector<std::size_t> lengths = batch.draw();
  return static_cast<double>(std::reduce(lengths.begin(), lengths.end()));
}

/// Returns the entry of a class with `prepare`, `run` and `is_right`, for kLargePairsCase.
template <class Contestant>
Entry entry_for_pairs(const std::string& name, const Lazy<Contestant>& contestant) {
  return {.contest = kLargePairsCase.name,
          .name = name,
          .unit = "Gkeys/s",
          .work = keys_in(kLargePairsCase),
          .run = [=] { return contestant->run(); },
          .is_right = [=] { return contestant->is_right(); },
          .prepare = [=] { contestant->prepare(); }};
}

/// Registers `sort` as an entry for each of kSortCases.
inline void enter_sorter(const std::string& name, Counters (*sort)(Ragged<std::uint32_t>&)) {
  for (const Case& batch : kSortCases) {
    const Lazy<Keys> keys(batch);
    enter({.contest = batch.name,
           .name = name,
           .unit = "Gkeys/s",
           .work = keys_in(batch),
           .run = [=] { return sort(keys->working); },
           .is_right =
               [=] { return std::ranges::equal(keys->working.values(), keys->sorted.values()); },
           .prepare = [=] { keys->working = keys->unsorted; }});
  }
}

}  // namespace weft::bench
