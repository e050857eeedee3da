#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace gpualign {

static_assert(std::endian::native == std::endian::little);

/// A place among packed bases. It is signed, since a read may hang over the start of a contig.
using Position = std::int64_t;

/// Up to 32 bases, the first in the lowest two bits. A, C, G and T are 0 to 3, so a complement is a
/// bitwise not, and the low bit tells a pyrimidine from a purine.
using Word = std::uint64_t;

inline constexpr Word kLowBitOfEachBase = 0x5555'5555'5555'5555;

constexpr Word first_bases(int count) { return (Word{1} << 2 * count) - 1; }

/// Of the first `count` bases.
constexpr Word reverse_complement(Word word, int count) {
  word = __builtin_bswap64(~word);
  word = (word & 0x0F0F'0F0F'0F0F'0F0F) << 4 | (word >> 4 & 0x0F0F'0F0F'0F0F'0F0F);
  word = (word & 0x3333'3333'3333'3333) << 2 | (word >> 2 & 0x3333'3333'3333'3333);
  return word >> (64 - 2 * count);
}

/// Among the first `count` bases.
constexpr int mismatches(Word a, Word b, int count) {
  return std::popcount(((a ^ b) | (a ^ b) >> 1) & kLowBitOfEachBase & first_bases(count));
}

/// Whether an upper-case IUPAC code stands for more than one base.
constexpr bool is_ambiguous(char letter) {
  return letter != 'A' && letter != 'C' && letter != 'G' && letter != 'T';
}

bool has_ambiguous(std::string_view letters);

/// DNA at four bases a byte. An ambiguous letter becomes some base, and N becomes A.
class PackedBases {
 public:
  /// The bases that one load gives, at any position.
  static constexpr int kWordBases = 29;

  /// Words may be loaded this many bases before the start, and past the end.
  static constexpr Position kMargin = 64;

  PackedBases() = default;

  /// From the `bytes` of others. Throws unless they hold so many bases.
  PackedBases(std::span<const std::uint8_t> bytes, Position size);

  Position size() const { return size_; }

  /// With the margins.
  std::span<const std::uint8_t> bytes() const { return bytes_; }

  /// Only the first kWordBases are meaningful.
  Word word(Position position) const {
    const auto at = static_cast<std::size_t>(position + kMargin);
    Word bits = 0;
    std::memcpy(&bits, &bytes_[at / 4], sizeof bits);
    return bits >> at % 4 * 2;
  }

  void prefetch(Position position) const {
    __builtin_prefetch(bytes_.data() + (position + kMargin) / 4);
  }

  /// Write the bases from `begin` on, a byte each: as A, C, G and T, or as 0 to 3.
  void letters(Position begin, std::span<char> text) const;
  void symbols(Position begin, std::span<std::uint8_t> text) const;

  void clear();
  void append(std::string_view letters);

  /// Adds the reverse complement of all that is here: the base at p pairs with size() - 1 - p.
  void append_other_strand();

 private:
  void grow_to(Position size);

  std::vector<std::uint8_t> bytes_ = std::vector<std::uint8_t>(3 * kMargin / 4);
  Position size_ = 0;
};

}  // namespace gpualign
