// Segments of random 32-bit keys. VQSort runs in a program of its own: see vqsort.cpp.
#include <weft/kernels/sort/sort.hpp>

#include "bench/kernels/sorting.hpp"

namespace weft::bench {
namespace {

bool enter_all() {
  enter_sorter("weft", [](Ragged<std::uint32_t>& keys) { return sort::segments(keys.view()); });
  enter_sorter("peer std::sort", [](Ragged<std::uint32_t>& keys) {
    for (std::size_t i = 0; i < keys.size(); ++i) std::ranges::sort(keys[i]);
    return Counters{};
  });
  return true;
}

[[maybe_unused]] const bool kEntered = enter_all();

}  // namespace
}  // namespace weft::bench
