// Keys are sorted as unsigned words. Each type of key maps one-to-one onto words, so keys that sort
// as equal have equal bits, and every sorting algorithm gives the same bytes.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <span>
#include <type_traits>

namespace weft::sort {

template <class K>
concept Key = std::is_arithmetic_v<K> && (sizeof(K) == 4 || sizeof(K) == 8);

template <Key K>
using WordOf = std::conditional_t<sizeof(K) == 4, std::uint32_t, std::uint64_t>;

/// The mapping between keys and words. Floats are ordered from -inf through -0 and +0 to +inf,
/// followed by the NaNs of either sign.
template <class Word>
struct Order {
  static constexpr Word kSign = ~(~Word{0} >> 1);

  Word mirror = 0;    ///< the bits that are inverted in a negative key
  Word bias = 0;      ///< puts the negative keys first
  Word rotation = 0;  ///< the number of negative NaNs, which wrap round to the end

  template <Key K>
  static constexpr Order of() {
    if constexpr (std::floating_point<K>) {
      return {~kSign, kSign, (Word{1} << (std::numeric_limits<K>::digits - 1)) - 1};
    }
    return {.bias = std::is_signed_v<K> ? kSign : 0};
  }

  constexpr bool is_plain() const { return bias == 0; }
  constexpr Word encode(Word key) const { return (mirrored(key) ^ bias) - rotation; }
  constexpr Word decode(Word word) const { return mirrored((word + rotation) ^ bias); }

  void encode_all(std::span<Word> keys) const {
    if (is_plain()) return;
    for (const Order order = *this; Word& key : keys) key = order.encode(key);
  }
  void decode_all(std::span<Word> words) const {
    if (is_plain()) return;
    for (const Order order = *this; Word& word : words) word = order.decode(word);
  }

 private:
  constexpr Word mirrored(Word key) const { return (key & kSign) != 0 ? key ^ mirror : key; }
};

}  // namespace weft::sort
