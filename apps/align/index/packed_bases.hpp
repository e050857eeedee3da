// DNA at two bits a base, and operations on 64-bit words of it.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include <weft/core/portable.hpp>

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

/// Converts each byte from A, C, G or T to 0 to 3, which bits 1 to 3 of the ASCII codes determine.
constexpr std::uint64_t bases_of(std::uint64_t letters) {
  return (letters >> 1 ^ letters >> 2) & 0x0303'0303'0303'0303;
}

/// The reverse complement of the first `count` bases.
WEFT_PORTABLE inline Word reverse_complement(Word word, int count) {
  word = weft::reverse_bytes(~word);
  word = (word & 0x0F0F'0F0F'0F0F'0F0F) << 4 | (word >> 4 & 0x0F0F'0F0F'0F0F'0F0F);
  word = (word & 0x3333'3333'3333'3333) << 2 | (word >> 2 & 0x3333'3333'3333'3333);
  return word >> (64 - 2 * count);
}

/// The number of mismatches among the first `count` bases.
WEFT_PORTABLE inline int mismatches(Word a, Word b, int count) {
  return weft::count_ones(((a ^ b) | (a ^ b) >> 1) & kLowBitOfEachBase & first_bases(count));
}

/// Whether an upper-case IUPAC code stands for more than one base.
constexpr bool is_ambiguous(char letter) {
  return letter != 'A' && letter != 'C' && letter != 'G' && letter != 'T';
}

bool has_ambiguous(std::string_view letters);

/// The bases of a PackedBases, in the memory of either device.
struct PackedView {
  /// The number of bases that one load is sure to give, at any position.
  static constexpr int kWordBases = 29;

  /// Words may be loaded this many bases before the start, and past the end.
  static constexpr Position kMargin = 64;

  const std::uint8_t* bytes = nullptr;

  /// The bases from `position` on. Only the first kWordBases of them are meaningful.
  WEFT_PORTABLE Word word(Position position) const {
    const auto at = static_cast<std::size_t>(position + kMargin);
    Word bits = 0;
    std::memcpy(&bits, bytes + at / 4, sizeof bits);
    return bits >> at % 4 * 2;
  }

  /// Fills `text` with the bases from `begin` on, a byte each. kA to kT are the bytes for A to T.
  template <std::uint8_t kA, std::uint8_t kC, std::uint8_t kG, std::uint8_t kT, class Letter>
  WEFT_PORTABLE void unpack(Position begin, std::span<Letter> text) const {
    static constexpr auto kLettersOfByte = spellings_in({kA, kC, kG, kT});
    constexpr std::size_t kStride = kWordBases / 4 * 4;
    for (; text.size() >= kStride; text = text.subspan(kStride), begin += kStride) {
      Word bases = word(begin);
      for (std::size_t i = 0; i < kStride; i += 4, bases >>= 8)
        std::memcpy(&text[i], &kLettersOfByte[bases & 0xFF], 4);
    }
    for (Word bases = word(begin); Letter& letter : text) {
      letter = static_cast<Letter>(kLettersOfByte[bases & 3][0]);
      bases >>= 2;
    }
  }

 private:
  using Four = std::array<std::uint8_t, 4>;

  static constexpr std::array<Four, 256> spellings_in(Four alphabet) {
    std::array<Four, 256> table{};
    for (std::size_t byte = 0; byte < table.size(); ++byte) {
      for (std::size_t i = 0; i < 4; ++i) table[byte][i] = alphabet[byte >> 2 * i & 3];
    }
    return table;
  }
};

/// DNA at four bases a byte. An ambiguous letter becomes some base, and N becomes A.
class PackedBases {
 public:
  PackedBases() = default;

  /// Copies the `bytes()` of another PackedBases. Throws unless they are the right length for
  /// `size` bases.
  PackedBases(std::span<const std::uint8_t> bytes, Position size);

  Position size() const { return size_; }

  /// The packed bytes, including the margins.
  std::span<const std::uint8_t> bytes() const { return bytes_; }

  PackedView view() const { return {bytes_.data()}; }

  void prefetch(Position position) const {
    __builtin_prefetch(bytes_.data() + (position + PackedView::kMargin) / 4);
  }

  void clear();
  void append(std::string_view letters);

  /// Pads the bases to a multiple of 32, and appends their reverse complement. The base at p then
  /// pairs with the base at size() - 1 - p.
  void append_other_strand();
  static constexpr Position size_of_both_strands(Position size) { return (size + 31) / 32 * 64; }

 private:
  void grow_to(Position size);

  std::vector<std::uint8_t> bytes_ = std::vector<std::uint8_t>(3 * PackedView::kMargin / 4);
  Position size_ = 0;
};

}  // namespace gpualign
