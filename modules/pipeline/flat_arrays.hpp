#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace weft {

/// Arrays of different lengths that lie end to end, in the memory of either device.
template <class T>
struct FlatArrays {
  std::span<T> values;
  const std::uint64_t* starts;  ///< of each array in `values`, and last the end of the last one

  constexpr std::span<T> operator[](std::size_t i) const {
    return values.subspan(starts[i], starts[i + 1] - starts[i]);
  }
};

}  // namespace weft
