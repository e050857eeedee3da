// Measures VQSort on the same segments as sort.cpp. It is a separate program, since it needs a
// newer Highway than the library's, and two versions cannot be linked together.
#include <hwy/contrib/sort/vqsort.h>
#include <hwy/highway.h>

#include <cstdio>

#include "bench/kernels/sorting.hpp"

int main(int argc, char** argv) {
  if (HWY_MAJOR * 100 + HWY_MINOR < 104) {
    std::fputs("bench: VQSort must come from Highway 1.4 or later\n", stderr);
    return 1;
  }
  const std::string name = fmt::format("peer VQSort {}.{}", HWY_MAJOR, HWY_MINOR);
  weft::bench::enter_sorter(name, [](weft::Ragged<std::uint32_t>& keys) {
    const hwy::Sorter sort;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (keys[i].size() > 1) sort(keys[i].data(), keys[i].size(), hwy::SortAscending());
    }
    return weft::Counters{};
  });
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
