#include "align/index/packed_bases.hpp"

#include <algorithm>

#include <weft/core/error.hpp>

namespace gpualign {
namespace {

/// Packs the low two bits of each of the eight bytes into 16 bits.
constexpr std::uint16_t pack_low_bits(std::uint64_t bytes) {
  bytes = (bytes | bytes >> 6) & 0x000F'000F'000F'000F;
  bytes = (bytes | bytes >> 12) & 0x0000'00FF'0000'00FF;
  return static_cast<std::uint16_t>(bytes | bytes >> 24);
}

}  // namespace

// Written as a sum with no early exit, so that the compiler uses vectors.
bool has_ambiguous(std::string_view letters) {
  std::uint8_t all_known = 1;
  for (const char letter : letters) {
    all_known &= static_cast<std::uint8_t>((letter == 'A') + (letter == 'C') + (letter == 'G') +
                                           (letter == 'T'));
  }
  return all_known == 0;
}

PackedBases::PackedBases(std::span<const std::uint8_t> bytes, Position size)
    : bytes_(bytes.begin(), bytes.end()), size_(size) {
  if (std::ssize(bytes) != (size + 3 * PackedView::kMargin) / 4)
    throw weft::Error("its bases do not fit its contigs");
}

void PackedBases::clear() {
  bytes_.clear();
  grow_to(0);
}

void PackedBases::append(std::string_view letters) {
  auto at = static_cast<std::size_t>(size_ + PackedView::kMargin);
  grow_to(size_ + std::ssize(letters));
  std::uint8_t* const bytes = bytes_.data();
  const auto append_singly = [&](std::size_t count) {
    for (const char letter : letters.substr(0, count)) {
      bytes[at / 4] |= static_cast<std::uint8_t>(bases_of(letter) << at % 4 * 2);
      ++at;
    }
    letters.remove_prefix(count);
  };
  append_singly(std::min(-at % 4, letters.size()));
  for (; letters.size() >= 8; letters.remove_prefix(8), at += 8) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, letters.data(), sizeof eight);
    const std::uint16_t packed = pack_low_bits(bases_of(eight));
    std::memcpy(bytes + at / 4, &packed, sizeof packed);
  }
  append_singly(letters.size());
}

void PackedBases::append_other_strand() {
  grow_to(size_of_both_strands(size_));
  const Position words = size_ / 2 / 32;
  std::uint8_t* const bytes = bytes_.data() + PackedView::kMargin / 4;
  for (Position i = 0; i < words; ++i) {
    const Word mirrored = reverse_complement(view().word(32 * i), 32);
    std::memcpy(bytes + sizeof(Word) * (2 * words - 1 - i), &mirrored, sizeof mirrored);
  }
}

void PackedBases::grow_to(Position size) {
  size_ = size;
  bytes_.resize((size + 3 * PackedView::kMargin) / 4);
}

}  // namespace gpualign
