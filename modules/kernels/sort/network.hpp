// Batcher's odd-even merge sort, as a list of comparators that the compiler unrolls.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace weft::sort {

/// The longest segment that one lane sorts. A longer network would not stay in registers.
inline constexpr std::size_t kLaneKeys = 16;

struct Comparator {
  std::uint8_t low;
  std::uint8_t high;
};

constexpr void for_each_comparator(std::size_t keys, auto visit) {
  for (std::size_t run = 1; run < keys; run *= 2) {
    for (std::size_t reach = run; reach > 0; reach /= 2) {
      for (std::size_t low = reach % run; low + reach < keys; ++low) {
        const bool leads = ((low - reach % run) & reach) == 0;
        if (leads && low / (2 * run) == (low + reach) / (2 * run)) visit(low, low + reach);
      }
    }
  }
}

template <std::size_t kKeys>
constexpr auto network() {
  constexpr std::size_t kCount = [] {
    std::size_t count = 0;
    for_each_comparator(kKeys, [&](std::size_t /*low*/, std::size_t /*high*/) { ++count; });
    return count;
  }();
  std::array<Comparator, kCount> comparators{};
  for_each_comparator(kKeys,
                      [next = comparators.data()](std::size_t low, std::size_t high) mutable {
                        *next++ = {static_cast<std::uint8_t>(low), static_cast<std::uint8_t>(high)};
                      });
  return comparators;
}

}  // namespace weft::sort
