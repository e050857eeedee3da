// The rules of a fast protein search, for both devices.
//
// Each residue belongs to one of ten groups of similar residues. A seed is the groups at the six
// positions that a shape picks from at most sixteen, and is known by the position of its last:
//
//   query    M K T A Y I G K
//   target   V R P W F L G R
//   shape    1 1 0 0 1 1 1 1     the two have an equal seed
//
// A target matches a query if, for some shape,
//
//   1. they have an equal seed,
//   2. enough of the 48 positions around that seed have equal groups, and
//   3. an extension of the seed with no gaps reaches the query's minimum score.
//
// Each test depends only on the two sequences, so no other query or target affects a match.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include <weft/kernels/smith_waterman/scoring.hpp>

namespace gpualign::search {

/// These were chosen one after another, each to find the most simulated alignments that the earlier
/// ones miss. The simulation had 64 columns, of which 44% had equal groups.
inline constexpr auto kSeedShapes =
    std::to_array<std::string_view>({"11001111", "1101100000011", "110000001010011", "1110100011",
                                     "11100010000011", "111000010011", "1100000000101011"});

inline constexpr int kSeedWeight = 6;

/// The groups of sixteen consecutive residues, four bits each, with the last in the lowest bits.
using GroupWord = std::uint64_t;

constexpr GroupWord mask_of(std::string_view shape) {
  GroupWord mask = 0;
  for (const char position : shape) mask = mask << 4 | (position == '1' ? 0xF : 0);
  return mask;
}

/// Sequences laid end to end, with padding before and after each.
struct PaddedView {
  /// The positions of padding between two sequences. No test reads further from a residue, and no
  /// aligned block of this many positions has residues of two sequences.
  static constexpr std::uint32_t kPadding = 32;
  static constexpr weft::sw::Symbol kPaddingSymbol = weft::sw::Scoring::kMaxSymbols;

  /// The group of padding, and of letters such as X. It differs between queries and targets, so
  /// that such positions never count as equal.
  static constexpr std::uint8_t kNoGroupInQuery = 14;
  static constexpr std::uint8_t kNoGroupInTarget = 15;

  std::span<const weft::sw::Symbol> symbols;
  std::span<const std::uint8_t> groups;
  std::span<const std::uint32_t> starts;  ///< of each sequence, and of one that would come next
  std::span<const std::uint32_t> owners;  ///< for each block, the sequence with residues in it

  constexpr std::uint32_t owner_of(std::uint32_t position) const {
    return owners[position / kPadding];
  }
  constexpr std::uint32_t end_of(std::uint32_t sequence) const {
    return starts[sequence + 1] - kPadding;
  }

  /// The word that ends at `position`.
  constexpr GroupWord word_at(std::uint32_t position) const {
    GroupWord word = 0;
    for (std::uint32_t at = position - 15; at <= position; ++at) word = word << 4 | groups[at];
    return word;
  }
};

/// The positions around a seed whose groups are compared.
struct Surroundings {
  static constexpr std::uint32_t kBefore = 31;  ///< the seed's last position
  static constexpr std::uint32_t kSize = 48;

  /// How many must be equal, if a sequence has this many residues there. About one chance seed in
  /// fifty has that many.
  static constexpr std::uint32_t min_equal(std::uint32_t residues) {
    const std::uint32_t others =
        std::clamp<std::uint32_t>(residues, kSeedWeight, +kSize) - kSeedWeight;
    return kSeedWeight + std::min(others, 2 + others / 4);
  }
};

/// A seed of a query.
class QuerySeed {
 public:
  static constexpr int kPositionBits = 26;
  static constexpr std::uint32_t kPositionMask = (1U << kPositionBits) - 1;

  constexpr QuerySeed(std::uint32_t position, std::uint32_t min_equal)
      : bits_(min_equal << kPositionBits | position) {}

  constexpr std::uint32_t position() const { return bits_ & kPositionMask; }
  constexpr std::uint32_t min_equal() const { return bits_ >> kPositionBits; }

 private:
  std::uint32_t bits_;
};

/// The queries' seeds of one shape, sorted by their hashes. A hash's top bits are its bucket, and
/// with the next three they are its slot. Most seeds of a target are in a slot that is empty.
struct SeedBuckets {
  GroupWord mask;
  int slot_shift;
  std::span<const std::uint8_t> used_slots;  ///< a byte for each bucket
  std::span<const std::uint32_t> starts;     ///< of each bucket in `seeds`, and the end of the last
  std::span<const QuerySeed> seeds;

  constexpr std::uint64_t hash_of(GroupWord word) const {
    return (word & mask) * 0x9E37'79B9'7F4A'7C15;
  }
  constexpr std::uint32_t slot_of(GroupWord word) const {
    return static_cast<std::uint32_t>(hash_of(word) >> slot_shift);
  }
  constexpr bool is_used(std::uint32_t slot) const {
    return (used_slots[slot / 8] >> slot % 8 & 1) != 0;
  }

  /// The seeds in the slot's bucket. Their keys may differ from the one that was looked up.
  constexpr std::span<const QuerySeed> near(std::uint32_t slot) const {
    return seeds.subspan(starts[slot / 8], starts[slot / 8 + 1] - starts[slot / 8]);
  }
};

/// The tests of a seed of a query against a position in a target.
struct SeedTests {
  static constexpr std::size_t kRow = weft::sw::Scoring::kMaxSymbols + 1;

  PaddedView queries;
  PaddedView targets;
  std::span<const int> min_scores;      ///< for each query
  std::span<const std::int8_t> scores;  ///< kRow for each symbol of a query
  int drop_off;  ///< An extension ends when its score is this far below its best.

  /// The most that the surroundings of a seed in this target can be asked for.
  constexpr std::uint32_t min_equal_in(std::uint32_t target) const {
    return Surroundings::min_equal(targets.end_of(target) - targets.starts[target]);
  }

  /// `min_equal` is what `min_equal_in` gives for the target.
  constexpr bool has_like_surroundings(QuerySeed seed, std::uint32_t in_target,
                                       std::uint32_t min_equal) const {
    const std::uint8_t* const query = &queries.groups[seed.position() - Surroundings::kBefore];
    const std::uint8_t* const target = &targets.groups[in_target - Surroundings::kBefore];
    std::uint8_t equal = 0;
    for (std::uint32_t i = 0; i < Surroundings::kSize; ++i)
      equal = static_cast<std::uint8_t>(equal + (query[i] == target[i] ? 1 : 0));
    return equal >= std::min(seed.min_equal(), min_equal);
  }

  /// Whether the seeds are equal, and their extension scores enough.
  constexpr bool extends(GroupWord mask, std::uint32_t in_query, std::uint32_t in_target) const {
    const int wanted = min_scores[queries.owner_of(in_query)];
    const int leftwards = gain(in_query, in_target, -1, wanted);
    return leftwards + gain(in_query + 1, in_target + 1, 1, wanted - leftwards) >= wanted &&
           ((queries.word_at(in_query) ^ targets.word_at(in_target)) & mask) == 0;
  }

 private:
  /// The best score of an extension in one direction. It stops early if that reaches `wanted`.
  constexpr int gain(std::uint32_t in_query, std::uint32_t in_target, int step, int wanted) const {
    int best = 0;
    for (int score = 0; best < wanted && score > best - drop_off;
         in_query += step, in_target += step) {
      const weft::sw::Symbol query = queries.symbols[in_query];
      const weft::sw::Symbol target = targets.symbols[in_target];
      if (query == PaddedView::kPaddingSymbol || target == PaddedView::kPaddingSymbol) break;
      score += scores[query * kRow + target];
      best = std::max(best, score);
    }
    return best;
  }
};

}  // namespace gpualign::search
