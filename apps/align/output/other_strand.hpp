// Reverses and complements text, because SAM gives a read as it lies on the reference's forward
// strand. Each function writes as many bytes to `out` as its input has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <weft/core/portable.hpp>

namespace gpualign {

/// A byte times this is a word of eight such bytes.
inline constexpr std::uint64_t kEachByte = 0x0101'0101'0101'0101;

/// The complement of an upper-case IUPAC code.
constexpr char complement_letter(char letter) {
  return "@TVGHEFCDIJMLKNOPQYSAUBWXRZ[\\]^_"[letter - '@'];
}

/// `change` maps a word of up to eight letters to another, byte by byte.
template <class Change>
WEFT_PORTABLE void reverse_by_words(std::string_view text, char* out, Change change) {
  std::uint64_t word = 0;
  const std::size_t size = text.size();
  if (size < sizeof word) {
    for (std::size_t i = 0; i < size; ++i) out[i] = static_cast<char>(change(text[size - 1 - i]));
    return;
  }
  const auto put_word = [&](std::size_t at) {
    std::memcpy(&word, text.data() + (size - sizeof word - at), sizeof word);
    word = change(weft::reverse_bytes(word));
    std::memcpy(out + at, &word, sizeof word);
  };
  for (std::size_t at = 0; at < size - sizeof word; at += sizeof word) put_word(at);
  put_word(size - sizeof word);
}

WEFT_PORTABLE inline void reverse_letters(std::string_view text, char* out) {
  reverse_by_words(text, out, [](std::uint64_t letters) { return letters; });
}

/// The bases must be upper-case IUPAC codes.
constexpr void reverse_complement_letters(std::string_view bases, char* out) {
  for (std::size_t i = bases.size(); i-- > 0;) *out++ = complement_letter(bases[i]);
}

/// The same, but faster, for bases that are all A, C, G or T. In ASCII, A and T differ by the bits
/// 0x15. C and G differ by 0x04, and only they have the bit 0x02.
WEFT_PORTABLE inline void reverse_complement_acgt(std::string_view bases, char* out) {
  reverse_by_words(bases, out, [](std::uint64_t letters) {
    return letters ^ 0x15 * kEachByte ^ (0x15 ^ 0x04) * (letters >> 1 & kEachByte);
  });
}

}  // namespace gpualign
