// The algorithms of std::ranges, for code that is compiled for both the CPU and the GPU. Each is an
// object in the host's memory, which device code may not name, so a GPU gets copies of them.
// `copy` is left out because it calls a compiler builtin: see portable.hpp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>

#include <weft/core/portable.hpp>

// WEFT_GPU_NOINLINE marks a large function that is called from several places. nvcc would inline it
// at each, which takes minutes to compile.
#ifdef __CUDA_ARCH__
#define WEFT_GPU_NOINLINE __noinline__
#define WEFT_RANGES_ALGORITHM(name) \
  __device__ constexpr decltype(std::ranges::name) name {}
#else
#define WEFT_GPU_NOINLINE
#define WEFT_RANGES_ALGORITHM(name) using std::ranges::name
#endif

namespace weft::ranges {

WEFT_RANGES_ALGORITHM(all_of);
WEFT_RANGES_ALGORITHM(any_of);
WEFT_RANGES_ALGORITHM(count);
WEFT_RANGES_ALGORITHM(count_if);
WEFT_RANGES_ALGORITHM(find);
WEFT_RANGES_ALGORITHM(find_if);
WEFT_RANGES_ALGORITHM(is_sorted);
WEFT_RANGES_ALGORITHM(lexicographical_compare);
WEFT_RANGES_ALGORITHM(max);
WEFT_RANGES_ALGORITHM(max_element);
WEFT_RANGES_ALGORITHM(min);
WEFT_RANGES_ALGORITHM(none_of);
WEFT_RANGES_ALGORITHM(partial_sort);
WEFT_RANGES_ALGORITHM(partition);
WEFT_RANGES_ALGORITHM(partition_point);
WEFT_RANGES_ALGORITHM(remove_if);
WEFT_RANGES_ALGORITHM(replace);
WEFT_RANGES_ALGORITHM(reverse);
WEFT_RANGES_ALGORITHM(upper_bound);

/// Like std::ranges::sort, but a heap sort on a GPU, where recursion is costly. The two order equal
/// elements differently, so a result must not depend on their order.
template <class Range, class Less = std::ranges::less, class Key = std::identity>
WEFT_GPU_NOINLINE WEFT_PORTABLE void sort(Range&& items, Less less = {}, Key key = {}) {
#ifdef __CUDA_ARCH__
  partial_sort(items, items.end(), less, key);
#else
  std::ranges::sort(items, less, key);
#endif
}

}  // namespace weft::ranges

#undef WEFT_RANGES_ALGORITHM
