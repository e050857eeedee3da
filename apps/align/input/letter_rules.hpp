// The rules for one byte of a read, for either device. A test gives a mask of all ones or all
// zeros, and has no branch, so that a compiler can vectorise a loop over it.
#pragma once

#include <cstdint>

namespace gpualign::letter_rules {

using Byte = std::uint8_t;

/// All ones if `first <= byte <= last`, and zero otherwise.
constexpr Byte within(Byte byte, char first, char last) {
  return static_cast<Byte>(-(static_cast<Byte>(byte - first) <= static_cast<Byte>(last - first)));
}

constexpr Byte equal(Byte byte, char letter) { return within(byte, letter, letter); }

inline constexpr Byte kCaseBit = 'a' ^ 'A';

constexpr Byte upper_case(Byte byte) { return static_cast<Byte>(byte & ~kCaseBit); }

/// Tests for ABCD GH K MN RSTUVW Y, in either case.
constexpr Byte nucleotide(Byte byte) {
  const Byte upper = upper_case(byte);
  return within(upper, 'A', 'D') | within(upper, 'G', 'H') | equal(upper, 'K') |
         within(upper, 'M', 'N') | within(upper, 'R', 'W') | equal(upper, 'Y');
}

constexpr Byte visible(Byte byte) { return within(byte, '!', '~'); }

/// An upper-case IUPAC code, with T for U and N for '.'. Any other byte is left as it is.
constexpr Byte normalised_base(Byte base) {
  const int flips = (nucleotide(base) & base & kCaseBit) |
                    (equal(upper_case(base), 'U') & ('U' ^ 'T')) | (equal(base, '.') & ('.' ^ 'N'));
  return static_cast<Byte>(base ^ flips);
}

constexpr Byte valid_base(Byte base) { return nucleotide(base) | equal(base, '.'); }

}  // namespace gpualign::letter_rules
