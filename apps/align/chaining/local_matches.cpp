#include "align/chaining/local_matches.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "align/index/hash.hpp"

namespace gpualign {
namespace {

constexpr int kShortestMatch = 12;

/// A bit for each base of two words at which kShortestMatch equal bases start.
Word starts_of_matches(Word a, Word b) {
  const Word one =
      ~((a ^ b) | (a ^ b) >> 1) & kLowBitOfEachBase & first_bases(PackedBases::kWordBases);
  const Word two = one & one >> 2;
  const Word four = two & two >> 4;
  return four & four >> 8 & four >> 16;
}

/// The number of bases to the region's edge, from the boundary just before `offset` and `position`.
Position room_from(Position offset, Position position, Direction direction, const Region& region) {
  if (direction == Direction::right)
    return std::min(region.offsets.end - offset, region.positions.end - position);
  return std::min(offset - region.offsets.begin, position - region.positions.begin);
}

}  // namespace

int LocalMatches::matches_from(Position offset, Position position, bool reverse,
                               Direction direction, Position max_length) const {
  constexpr int kBases = PackedBases::kWordBases;
  const Position start = context_.start(read_, reverse) + offset;
  const bool right = direction == Direction::right;
  for (Position count = 0; count < max_length; count += kBases) {
    const Position step = right ? count : -count - kBases;
    const Word unequal =
        (context_.bases().word(start + step) ^ context_.reference().bases().word(position + step)) &
        first_bases(kBases);
    if (unequal == 0) continue;
    const int bits =
        right ? std::countr_zero(unequal) : std::countl_zero(unequal << (64 - 2 * kBases));
    return static_cast<int>(std::min(count + bits / 2, max_length));
  }
  return static_cast<int>(std::max<Position>(max_length, 0));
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

void LocalMatches::add_continued(std::span<const Anchor> chain, const Region& region,
                                 std::vector<Anchor>& found) const {
  const std::size_t start = found.size();
  follow(chain.front(), Direction::left, region, found);
  std::ranges::reverse(std::span(found).subspan(start));
  found.insert(found.end(), chain.begin(), chain.end());
  follow(chain.back(), Direction::right, region, found);
}

/// Compares a word of the read at a time with the reference: on the anchor's own diagonal, and then
/// on those beside it, from the nearest outwards. The farther it looks, the more diagonals it
/// tries.
std::optional<Anchor> LocalMatches::next_match(const Anchor& from, Direction direction,
                                               const Region& region) const {
  constexpr int kBases = PackedBases::kWordBases;
  constexpr int kNearest = 8;
  constexpr int kMinDrift = 4;
  constexpr int kMaxDrift = 16;
  const bool right = direction == Direction::right;
  const Region rest =
      right ? Region{{from.offset_end(), region.offsets.end},
                     {from.position_end(), region.positions.end}}
            : Region{{region.offsets.begin, from.offset}, {region.positions.begin, from.position}};
  const Position start = context_.start(read_, from.reverse);
  for (int distance = kNearest; distance < kFarthest; distance += kBases - kShortestMatch + 1) {
    const Position offset = right ? from.offset_end() + distance : from.offset - distance - kBases;
    if (!rest.offsets.contains({offset, offset + kBases})) break;
    const Word word = context_.bases().word(start + offset);
    const int max_drift = std::min(kMinDrift + distance / 8, kMaxDrift);
    for (int drift = 0; drift <= max_drift; drift = drift > 0 ? -drift : 1 - drift) {
      const Position position = offset + from.diagonal() + (right ? drift : -drift);
      if (!rest.positions.contains({position, position + kBases})) continue;
      const Word starts = starts_of_matches(word, context_.reference().bases().word(position));
      if (starts == 0) continue;
      const int within = (right ? std::countr_zero(starts) : 63 - std::countl_zero(starts)) / 2;
      return extended(
          {position + within, static_cast<int>(offset) + within, kShortestMatch, from.reverse},
          rest);
    }
  }
  return std::nullopt;
}

/// Every other 8-mer of the reference goes into a small hash table, and the read's are looked up.
std::optional<Anchor> LocalMatches::longest_in(const Region& region, bool reverse) const {
  constexpr int kBases = 8;
  constexpr int kMaxSlotBits = 12;
  const auto side = static_cast<std::uint64_t>(region.positions.length());
  const int slot_bits = std::min<int>(static_cast<int>(std::bit_width(side)) + 1, kMaxSlotBits);

  struct Slot {
    std::uint16_t word;
    std::uint16_t place;  ///< 1 + the word's offset in the region, or 0 if the slot is empty
  };
  std::array<Slot, 1U << kMaxSlotBits> slots;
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
  int shortest =
      static_cast<int>(std::bit_width(static_cast<std::uint64_t>(region.cells())) + 9) / 2;
  std::optional<Anchor> longest;
  const Position start = context_.start(read_, reverse);
  for (Position offset = region.offsets.begin; offset + kBases <= region.offsets.end; ++offset) {
    const auto word = static_cast<std::uint16_t>(context_.bases().word(start + offset));
    const Slot slot = slot_of(word);
    if (slot.word != word || slot.place == 0) continue;
    const Anchor match = extended(
        {region.positions.begin + slot.place - 1, static_cast<int>(offset), kBases, reverse},
        region);
    if (match.length < shortest) continue;
    longest = match;
    shortest = match.length + 1;
    offset = match.offset_end() - kBases;
  }
  return longest;
}

}  // namespace gpualign
