// Segments of random 32-bit keys, alone or with values. VQSort runs in a program of its own: see
// vqsort.cpp.
#include <malloc.h>

#include <fstream>

#include <weft/kernels/sort/sort.hpp>

#include "bench/kernels/sorting.hpp"

namespace weft::bench {
namespace {

/// The most memory that this process has had resident since the peak was last reset, in bytes.
double peak_memory() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) continue;
  double kilobytes = 0;
  status >> kilobytes;
  return 1024 * kilobytes;
}

struct KeysAndValues : Pairs {
  Ragged<std::uint32_t> working = keys;
  std::vector<std::uint32_t> values = std::vector<std::uint32_t>(keys.values().size());

  void prepare() {
    working = keys;
    std::iota(values.begin(), values.end(), 0);
  }
  Counters run() { return sort::segments(working.view(), std::span(values)); }
  bool is_right() const {
    return are_sorted([&](std::size_t i) { return packed(working.values()[i], values[i]); });
  }

  double extra_memory() {
    prepare();
    malloc_trim(0);                               // so that a run cannot reuse resident pages
    std::ofstream("/proc/self/clear_refs") << 5;  // resets the peak
    const double before = peak_memory();
    tbb::task_arena(1).execute([&] { run(); });
    return (peak_memory() - before) / static_cast<double>(2 * std::span(values).size_bytes());
  }
};

bool enter_all() {
  enter_sorter("weft", [](Ragged<std::uint32_t>& keys) { return sort::segments(keys.view()); });
  enter_sorter("peer std::sort", [](Ragged<std::uint32_t>& keys) {
    for (std::size_t i = 0; i < keys.size(); ++i) std::ranges::sort(keys[i]);
    return Counters{};
  });
  const Lazy<KeysAndValues> pairs;
  Entry entry = entry_for_pairs("weft", pairs);
  entry.extra_memory = [=] { return pairs->extra_memory(); };
  enter(entry);
  return true;
}

[[maybe_unused]] const bool kEntered = enter_all();

}  // namespace
}  // namespace weft::bench
