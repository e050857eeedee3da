// DNA at two bits a base, and operations on 64-bit words of it.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace gpualign {

static_assert(std::endian::native == std::endian::little);

/// An index into packed bases. It is signed, since a read may hang over the start of a contig.
using Position = std::int64_t;

/// Up to 32 bases, the first in the lowest two bits. A, C, G and T are 0 to 3, so a complement is a
/// bitwise not, and the low bit tells a pyrimidine from a purine.
using Word = std::uint64_t;

inline constexpr Word kLowBitOfEachBase = 0x5555'5555'5555'5555;

/// A mask of the first `count` bases of a word.
constexpr Word first_bases(int count) { return (Word{1} << 2 * count) - 1; }

/// The reverse complement of the first `count` bases.
constexpr Word reverse_complement(Word word, int count) {
  word = __builtin_bswap64(~word);
  word = (word & 0x0F0F'0F0F'0F0F'0F0F) << 4 | (word >> 4 & 0x0F0F'0F0F'0F0F'0F0F);
  word = (word & 0x3333'3333'3333'3333) << 2 | (word >> 2 & 0x3333'3333'3333'3333);
  return word >> (64 - 2 * count);
}

/// The number of mismatches among the first `count` bases.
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
  /// The number of bases that one load is sure to give, at any position.
  static constexpr int kWordBases = 29;

  /// Words may be loaded this many bases before the start, and past the end.
  static constexpr Position kMargin = 64;

  PackedBases() = default;

  /// Copies the `bytes()` of another PackedBases. Throws unless they are the right length for
  /// `size` bases.
  PackedBases(std::span<const std::uint8_t> bytes, Position size);

  Position size() const { return size_; }

  /// The packed bytes, including the margins.
  std::span<const std::uint8_t> bytes() const { return bytes_; }

  /// The bases from `position` on. Only the first kWordBases of them are meaningful.
  Word word(Position position) const {
    const auto at = static_cast<std::size_t>(position + kMargin);
    Word bits = 0;
    std::memcpy(&bits, &bytes_[at / 4], sizeof bits);
    return bits >> at % 4 * 2;
  }

  void prefetch(Position position) const {
    __builtin_prefetch(bytes_.data() + (position + kMargin) / 4);
  }

  /// These fill `text` with the bases from `begin` on, a byte each: as A, C, G and T, or as 0 to 3.
  void letters(Position begin, std::span<char> text) const;
  void symbols(Position begin, std::span<std::uint8_t> text) const;

  void clear();
  void append(std::string_view letters);

  /// Pads the bases to a multiple of 32, and appends their reverse complement. The base at p then
  /// pairs with the base at size() - 1 - p.
  void append_other_strand();

 private:
  void grow_to(Position size);

  std::vector<std::uint8_t> bytes_ = std::vector<std::uint8_t>(3 * kMargin / 4);
  Position size_ = 0;
};

}  // namespace gpualign
