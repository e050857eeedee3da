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

/// Registers `sort` as an entry for each of kSortCases.
inline void enter_sorter(const std::string& name, Counters (*sort)(Ragged<std::uint32_t>&)) {
  for (const Case& batch : kSortCases) {
    const Lazy<Keys> keys(batch);
    const std::vector<std::size_t> lengths = batch.draw();
    enter({.contest = batch.name,
           .name = name,
           .unit = "Gkeys/s",
           .work = static_cast<double>(std::reduce(lengths.begin(), lengths.end())),
           .run = [=] { return sort(keys->working); },
           .is_right =
               [=] { return std::ranges::equal(keys->working.values(), keys->sorted.values()); },
           .prepare = [=] { keys->working = keys->unsorted; }});
  }
}

}  // namespace weft::bench
