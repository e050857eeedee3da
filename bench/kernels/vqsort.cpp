// Measures VQSort on the same segments as sort.cpp. It is a separate program, since it needs a
// newer Highway than the library's, and two versions cannot be linked together.
#include <hwy/contrib/sort/vqsort.h>
#include <hwy/highway.h>

#include <cstdio>

#include "bench/kernels/sorting.hpp"

namespace weft::bench {
namespace {

template <class Word>
Counters sort_each(Ragged<Word>& words) {
  const hwy::Sorter sort;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i].size() > 1) sort(words[i].data(), words[i].size(), hwy::SortAscending());
  }
  return {};
}

/// The pairs are packed before the timing starts, and are left packed.
struct PackedPairs : Pairs {
  Ragged<std::uint64_t> words{kLargePairsCase.draw()};

  void prepare() {
    for (std::uint32_t i = 0; std::uint64_t& word : words.values()) {
      word = packed(keys.values()[i], i);
      ++i;
    }
  }
  Counters run() { return sort_each(words); }
  bool is_right() const {
    return are_sorted([&](std::size_t i) { return words.values()[i]; });
  }
};

void enter_all() {
  const std::string name = fmt::format("peer VQSort {}.{}", HWY_MAJOR, HWY_MINOR);
  enter_sorter(name, sort_each<std::uint32_t>);
  enter(entry_for_pairs(name, Lazy<PackedPairs>()));
}

}  // namespace
}  // namespace weft::bench

int main(int argc, char** argv) {
  if (HWY_MAJOR * 100 + HWY_MINOR < 104) {
    std::fputs("bench: VQSort must come from Highway 1.4 or later\n", stderr);
    return 1;
  }
  weft::bench::enter_all();
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
