#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include <weft/core/portable.hpp>

namespace weft::sort {

/// Two sorted runs that are to be merged.
template <class Word>
struct RunPair {
  std::span<const Word> a;
  std::span<const Word> b;

  /// Returns the parts of the two runs that make the outputs [begin, end), so that threads can
  /// share a merge.
  constexpr RunPair slice(std::size_t begin, std::size_t end) const {
    const std::size_t first = taken_from_a(begin);
    const std::size_t count = taken_from_a(end) - first;
    return {a.subspan(first, count), b.subspan(begin - first, end - begin - count)};
  }

  constexpr std::size_t taken_from_a(std::size_t outputs) const {
    return first_where(outputs - std::min(outputs, b.size()), std::min(outputs, a.size()),
                       [&](std::size_t taken) { return a[taken] > b[outputs - taken - 1]; });
  }
};

}  // namespace weft::sort
