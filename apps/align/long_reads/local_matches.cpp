#include "align/long_reads/local_matches.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "align/hash.hpp"

namespace gpualign {
namespace {

/// How far one can go from between two bases, before leaving the region.
Position room_from(Position offset, Position position, Direction direction, const Region& region) {
  if (direction == Direction::right)
    return std::min(region.offsets.end - offset, region.positions.end - position);
  return std::min(offset - region.offsets.begin, position - region.positions.begin);
}

}  // namespace

int LocalMatches::matches_from(Position offset, Position position, bool reverse,
                               Direction direction, Position most) const {
  constexpr int kBases = PackedBases::kWordBases;
  const Position start = context_.start(read_, reverse) + offset;
  const bool right = direction == Direction::right;
  for (Position count = 0; count < most; count += kBases) {
    const Position step = right ? count : -count - kBases;
    const Word unequal =
        (context_.bases().word(start + step) ^ context_.reference().bases().word(position + step)) &
        first_bases(kBases);
    if (unequal == 0) continue;
    const int bits = right ? std::countr_zero(unequal) : std::countl_zero(unequal << (64 - 2 * kBases));
    return static_cast<int>(std::min(count + bits / 2, most));
  }
  return static_cast<int>(std::max<Position>(most, 0));
}

Anchor LocalMatches::extended(Anchor anchor, const Region& region) const {
  const auto more = [&](Position offset, Position position, Direction direction) {
    return matches_from(offset, position, anchor.reverse, direction,
                        room_from(offset, position, direction, region));
  };
  const int left = more(anchor.offset, anchor.position, Direction::left);
  anchor.length += left + more(anchor.offset_end(), anchor.position_end(), Direction::right);
  anchor.offset -= left;
  anchor.position -= left;
  return anchor;
}

void LocalMatches::follow(Anchor from, Direction direction, const Region& region,
                          std::vector<Anchor>& found) const {
  while (const std::optional<Anchor> next = next_match(from, direction, region))
    found.push_back(from = *next);
}

/// The farther it looks, the more diagonals it tries: the anchor's own, and then outwards.
std::optional<Anchor> LocalMatches::next_match(const Anchor& from, Direction direction,
                                               const Region& region) const {
  constexpr int kShortestMatch = 12;
  constexpr int kFarthest = 256;
  constexpr int kMostDrift = 16;
  const bool right = direction == Direction::right;
  const auto sign = static_cast<Position>(direction);
  for (int distance = 0; distance < kFarthest; ++distance) {
    const Position offset = (right ? from.offset_end() : from.offset) + sign * distance;
    const int most_drift = std::min(2 + distance / 8, kMostDrift);
    for (int drift = 0; drift <= most_drift; drift = drift > 0 ? -drift : 1 - drift) {
      if (distance + drift < 0) continue;
      const Position position = offset + from.diagonal() + sign * drift;
      const int length = matches_from(offset, position, from.reverse, direction,
                                      room_from(offset, position, direction, region));
      if (length < kShortestMatch) continue;
      const int back = right ? 0 : length;
      return Anchor{position - back, static_cast<int>(offset) - back, length, from.reverse};
    }
  }
  return std::nullopt;
}

/// Every other 8-mer of the reference goes into a small hash table, and the read's are looked up.
std::optional<Anchor> LocalMatches::inverted_in(const Region& region, bool reverse) const {
  constexpr int kBases = 8;
  constexpr int kMostSlotBits = 12;
  const Region inverted{on_strand(region.offsets, true, context_.length(read_)), region.positions};
  const auto side = static_cast<std::uint64_t>(region.positions.length());
  const int slot_bits = std::min<int>(static_cast<int>(std::bit_width(side)) + 1, kMostSlotBits);

  struct Slot {
    std::uint16_t word;
    std::uint16_t place;  ///< in the region, from 1
  };
  std::array<Slot, 1U << kMostSlotBits> slots;
  std::fill_n(slots.begin(), 1U << slot_bits, Slot{});
  const auto slot_of = [&](std::uint16_t word) -> Slot& {
    return slots[word * kGolden >> (64 - slot_bits)];
  };
  for (std::uint16_t place = 0; place + kBases <= region.positions.length(); place += 2) {
    const auto word = static_cast<std::uint16_t>(
        context_.reference().bases().word(region.positions.begin + place));
    slot_of(word) = {word, static_cast<std::uint16_t>(place + 1)};
  }

  // A match of this length is there by chance in under one region of a hundred.
  int shortest = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(region.cells())) + 9) / 2;
  std::optional<Anchor> longest;
  const Position start = context_.start(read_, !reverse);
  for (Position offset = inverted.offsets.begin; offset + kBases <= inverted.offsets.end; ++offset) {
    const auto word = static_cast<std::uint16_t>(context_.bases().word(start + offset));
    const Slot slot = slot_of(word);
    if (slot.word != word || slot.place == 0) continue;
    const Anchor match = extended(
        {region.positions.begin + slot.place - 1, static_cast<int>(offset), kBases, !reverse},
        inverted);
    if (match.length < shortest) continue;
    longest = match;
    shortest = match.length + 1;
    offset = match.offset_end() - kBases;
  }
  return longest;
}

}  // namespace gpualign
