#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "align/batch/batch_view.hpp"
#include "align/chaining/anchor.hpp"

namespace gpualign {

/// A rectangle of the DP matrix: an interval of one strand of a read, and one of a contig.
struct Region {
  Interval offsets;
  Interval positions;

  /// What lies between two anchors. A length is negative where they overlap.
  static constexpr Region between(const Anchor& left, const Anchor& right) {
    return {{left.offset_end(), right.offset}, {left.position_end(), right.position}};
  }

  constexpr Position shorter_side() const { return std::min(offsets.length(), positions.length()); }
  constexpr Position longer_side() const { return std::max(offsets.length(), positions.length()); }
  constexpr std::int64_t cells() const { return offsets.length() * positions.length(); }
};

enum class Direction : std::int8_t { left = -1, right = 1 };

/// Finds exact matches of a read by comparing its bases with those of a small part of the
/// reference. That needs no index, so it works as well in a repeat with a million copies.
class LocalMatches {
 public:
  static constexpr int kFarthest = 256;  ///< the maximum distance between two matches of `follow`

  constexpr LocalMatches(const BatchView& batch, ReadIndex read) : batch_(batch), read_(read) {}

  /// Extends the anchor both ways for as long as the bases match, within a region that contains it.
  WEFT_GPU_NOINLINE WEFT_PORTABLE Anchor extended(Anchor anchor, const Region& region) const {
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

  /// Goes from an anchor to the nearest short match on or near its diagonal, and from that to the
  /// next, until there is none or the region ends. Adds them to `found` in that order.
  WEFT_GPU_NOINLINE WEFT_PORTABLE void follow(Anchor from, Direction direction,
                                              const Region& region,
                                              ScratchVector<Anchor>& found) const {
    while (const std::optional<Anchor> next = next_match(from, direction, region))
      found.push_back(from = *next);
  }

  /// Returns a chain from left to right, with the matches that `follow` finds beyond its two ends.
  WEFT_PORTABLE std::span<const Anchor> continued(std::span<const Anchor> chain,
                                                  const Region& region,
                                                  ScratchSpace& scratch) const {
    ScratchVector<Anchor> found(scratch, chain.size() + 8);
    follow(chain.front(), Direction::left, region, found);
    ranges::reverse(found);
    found.append(chain);
    follow(chain.back(), Direction::right, region, found);
    return found.span();
  }

 private:
  static constexpr int kShortestMatch = 12;

  /// A bit for each base of two words at which kShortestMatch equal bases start.
  static constexpr Word starts_of_matches(Word a, Word b) {
    const Word one =
        ~((a ^ b) | (a ^ b) >> 1) & kLowBitOfEachBase & first_bases(PackedView::kWordBases);
    const Word two = one & one >> 2;
    const Word four = two & two >> 4;
    return four & four >> 8 & four >> 16;
  }

  /// The number of bases to the region's edge, from the boundary just before `offset` and
  /// `position`.
  static constexpr Position room_from(Position offset, Position position, Direction direction,
                                      const Region& region) {
    if (direction == Direction::right)
      return std::min(region.offsets.end - offset, region.positions.end - position);
    return std::min(offset - region.offsets.begin, position - region.positions.begin);
  }

  /// The number of consecutive matching bases in one direction, at most `max_length`. Counting
  /// starts at the boundary just before `offset` and `position`.
  WEFT_PORTABLE int matches_from(Position offset, Position position, bool reverse,
                                 Direction direction, Position max_length) const {
    constexpr int kBases = PackedView::kWordBases;
    const Position start = batch_.start(read_, reverse) + offset;
    const bool right = direction == Direction::right;
    for (Position count = 0; count < max_length; count += kBases) {
      const Position step = right ? count : -count - kBases;
      const Word unequal =
          (batch_.bases.word(start + step) ^ batch_.reference.word(position + step)) &
          first_bases(kBases);
      if (unequal == 0) continue;
      const int bits =
          right ? weft::trailing_zeros(unequal) : 2 * kBases - weft::significant_bits(unequal);
      return static_cast<int>(std::min(count + bits / 2, max_length));
    }
    return static_cast<int>(std::max<Position>(max_length, 0));
  }

  /// Compares a word of the read at a time with the reference: on the anchor's own diagonal, and
  /// then on those beside it, from the nearest outwards. The farther it looks, the more diagonals
  /// it tries.
  WEFT_PORTABLE std::optional<Anchor> next_match(const Anchor& from, Direction direction,
                                                 const Region& region) const {
    constexpr int kBases = PackedView::kWordBases;
    constexpr int kNearest = 8;
    constexpr int kMinDrift = 4;
    constexpr int kMaxDrift = 16;
    const bool right = direction == Direction::right;
    const Region rest = right ? Region{{from.offset_end(), region.offsets.end},
                                       {from.position_end(), region.positions.end}}
                              : Region{{region.offsets.begin, from.offset},
                                       {region.positions.begin, from.position}};
    const Position start = batch_.start(read_, from.reverse);
    for (int distance = kNearest; distance < kFarthest; distance += kBases - kShortestMatch + 1) {
      const Position offset =
          right ? from.offset_end() + distance : from.offset - distance - kBases;
      if (!rest.offsets.contains({offset, offset + kBases})) break;
      const Word word = batch_.bases.word(start + offset);
      const int max_drift = std::min(kMinDrift + distance / 8, +kMaxDrift);
      for (int drift = 0; drift <= max_drift; drift = drift > 0 ? -drift : 1 - drift) {
        const Position position = offset + from.diagonal() + (right ? drift : -drift);
        if (!rest.positions.contains({position, position + kBases})) continue;
        const Word starts = starts_of_matches(word, batch_.reference.word(position));
        if (starts == 0) continue;
        const int within =
            (right ? weft::trailing_zeros(starts) : weft::significant_bits(starts) - 1) / 2;
        return extended(
            {position + within, static_cast<int>(offset) + within, kShortestMatch, from.reverse},
            rest);
      }
    }
    return std::nullopt;
  }

  const BatchView& batch_;
  ReadIndex read_;
};

/// Finds the longest match on any diagonal of a region. Every other 8-mer of the reference goes
/// into a small hash table, and the read's are looked up.
class LongestMatchFinder {
 public:
  static constexpr int kLongestSide = 2'000;  ///< of a region

  WEFT_PORTABLE LongestMatchFinder(const BatchView& batch, ReadIndex read, ScratchSpace& scratch)
      : batch_(batch), read_(read), slots_(scratch.allocate<Slot>(1U << kMaxSlotBits)) {}

  /// Returns nullopt if the longest match is likely to be there by chance.
  WEFT_PORTABLE std::optional<Anchor> find(const Region& region, bool reverse) const {
    constexpr int kBases = 8;
    const int slot_bits =
        std::min(weft::significant_bits(region.positions.length()) + 1, +kMaxSlotBits);
    for (Slot& slot : slots_.first(std::size_t{1} << slot_bits)) slot = {};
    const auto slot_of = [&](std::uint16_t word) -> Slot& {
      return slots_[word * kGolden >> (64 - slot_bits)];
    };
    for (std::uint16_t place = 0; place + kBases <= region.positions.length(); place += 2) {
      const auto word =
          static_cast<std::uint16_t>(batch_.reference.word(region.positions.begin + place));
      slot_of(word) = {word, static_cast<std::uint16_t>(place + 1)};
    }

    // A match of this length is there by chance in under one region of a hundred.
    int shortest = (weft::significant_bits(region.cells()) + 9) / 2;
    std::optional<Anchor> longest;
    const Position start = batch_.start(read_, reverse);
    for (Position offset = region.offsets.begin; offset + kBases <= region.offsets.end; ++offset) {
      const auto word = static_cast<std::uint16_t>(batch_.bases.word(start + offset));
      const Slot slot = slot_of(word);
      if (slot.word != word || slot.place == 0) continue;
      const Anchor match = LocalMatches(batch_, read_)
                               .extended({region.positions.begin + slot.place - 1,
                                          static_cast<int>(offset), kBases, reverse},
                                         region);
      if (match.length < shortest) continue;
      longest = match;
      shortest = match.length + 1;
      offset = match.offset_end() - kBases;
    }
    return longest;
  }

 private:
  static constexpr int kMaxSlotBits = 12;

  struct Slot {
    std::uint16_t word;
    std::uint16_t place;  ///< 1 + the word's offset in the region, or 0 if the slot is empty
  };

  const BatchView& batch_;
  ReadIndex read_;
  std::span<Slot> slots_;
};

}  // namespace gpualign
