// Radix sort from the lowest digit, over only the bits in which the keys differ.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>

namespace weft::sort {

/// The bits in which some key differs from the first.
template <class Word>
Word varying_bits(std::span<const Word> keys) {
  Word varying = 0;
  for (const Word key : keys) varying |= key ^ keys.front();
  return varying;
}

/// Returns the number of bits from the lowest set bit to the highest, inclusive.
constexpr int span_of(std::uint64_t bits) {
  return bits == 0 ? 0 : 64 - std::countl_zero(bits) - std::countr_zero(bits);
}

template <class Word>
void radix_sort(std::span<Word> keys, Word* spare, Word varying) {
  constexpr Word kDigit = 0xFF;
  const bool one_digit = span_of(varying) <= span_of(kDigit);
  std::span<Word> from = keys;
  while (varying != 0) {
    const int shift = std::countr_zero(varying);
    varying &= ~(kDigit << shift);
    std::array<std::uint32_t, kDigit + 1> places{};
    for (const Word key : from) ++places[key >> shift & kDigit];
    if (one_digit) {  // the sorted keys can be rebuilt from the counts
      const Word common = keys.front() & ~(kDigit << shift);
      Word* next = keys.data();
      for (Word digit = 0; digit <= kDigit; ++digit) {
        next = std::fill_n(next, places[digit], common | digit << shift);
      }
      return;
    }
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const Word key : from) spare[places[key >> shift & kDigit]++] = key;
    spare = std::exchange(from, {spare, keys.size()}).data();
  }
  if (from.data() != keys.data()) std::ranges::copy(from, keys.begin());
}

}  // namespace weft::sort
