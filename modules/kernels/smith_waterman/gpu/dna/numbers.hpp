// The two number types of the DNA kernels. A 32-bit word has two 16-bit parts or one 32-bit part,
// and each part acts as a lane of the wavefront. Scores are stored with an offset, so that a part
// is never negative and never has its top bit set. Plain sums and differences then work on all
// parts at once.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <weft/kernels/smith_waterman/gpu/halves.hpp>

namespace weft::sw::gpu::dna {

using Word = std::uint32_t;

/// A sequence's symbols are A, C, G, T and N, and these three for the places around it.
enum Code : unsigned { kBefore = 5, kEnd, kAfter, kCodes };

/// The codes of consecutive query rows, four bits each.
using Codes = std::uint64_t;

/// The lowest stored score. There is room below it for the cost of two gaps.
inline constexpr int kFloor = 0x0600;

/// a + b - c, as one instruction. Left to itself, nvcc regroups such sums and makes more.
WEFT_DEVICE Word add_subtract(Word a, Word b, Word c) {
#ifdef __CUDA_ARCH__
  Word result;
  asm("{ .reg .u32 t; sub.u32 t, %1, %3; add.u32 %0, t, %2; }"
      : "=r"(result)
      : "r"(a), "r"(b), "r"(c));
  return result;
#else
  return a + b - c;
#endif
}

struct Narrow {
  static constexpr int kParts = 2;
  /// Whether an insertion may cost other than a deletion, which takes one more instruction.
  static constexpr bool kHasUnequalGaps = false;
  static constexpr int kMaxStored = 0x7BFF;
  static constexpr int kMaxEntry = 127;
  static constexpr int kMaxColumns = 65'000;  ///< so that the number of a step fits a part too

  using Cost = gpu::Cost;

  /// A target symbol's entries in the score table, a byte for each Code of the query.
  using Entries = std::uint64_t;
  using Column = Entries;

  WEFT_DEVICE static void set(Entries& entries, unsigned code, int entry) {
    entries |= static_cast<Entries>(entry) << 8 * code;
  }
  WEFT_DEVICE static Column column(const Entries& entries) { return entries; }

  /// Looks up four rows of a part with one instruction, and then interleaves the parts.
  template <int kSlots>
  WEFT_DEVICE static std::array<Word, kSlots> look_up(const std::array<Column, kParts>& columns,
                                                      const std::array<Codes, kParts>& codes) {
    std::array<Word, kSlots> entries;
    std::array<Word, kParts> four{};
    WEFT_UNROLL
    for (int slot = 0; slot < kSlots; ++slot) {
      WEFT_UNROLL
      for (int part = 0; part < kParts && slot % 4 == 0; ++part) {
        four[part] =
            permute(Word(columns[part]), Word(columns[part] >> 32), Word(codes[part] >> 4 * slot));
      }
      entries[slot] = permute(four[0], four[1], 0xC480 + 0x1111 * (slot % 4));
    }
    return entries;
  }

  static constexpr Word all(int value) { return both(value); }
  static constexpr Word only(int part, int value) { return (Word(value) & 0xFFFF) << 16 * part; }
  static constexpr int get(Word word, int part) { return int(word >> 16 * part & 0xFFFF); }

  WEFT_DEVICE static Word max(Word a, Word b) { return max2(a, b); }
  WEFT_DEVICE static Word max(Word a, Word b, Word c) { return max3(a, b, c); }
  WEFT_DEVICE static Word sub_max(Word a, Cost cost, Word b) { return gpu::sub_max(a, cost, b); }

  /// Sets the top bit of each part in which `a` is greater.
  WEFT_DEVICE static Word greater(Word a, Word b) { return add_subtract(a, 0x7FFF'7FFF, b); }
  /// Fills each part with its top bit.
  WEFT_DEVICE static Word spread(Word top_bits) { return permute(top_bits, 0, 0xBB99); }

  /// Gives each part the value of the part before it, or after it.
  WEFT_DEVICE static Word from_above(Word lane_above, Word own) {
    return permute(lane_above, own, 0x5432);
  }
  WEFT_DEVICE static Word from_below(Word own, Word lane_below) {
    return permute(own, lane_below, 0x5432);
  }
};

/// Has the same members as Narrow, for the pairs and scores that do not fit it.
struct Wide {
  static constexpr int kParts = 1;
  static constexpr bool kHasUnequalGaps = true;

  struct Cost {
    Word positive;

    constexpr explicit Cost(int cost) : positive(cost) {}
  };

  using Entries = std::array<Word, kCodes>;
  using Column = const Word*;

  WEFT_DEVICE static void set(Entries& entries, unsigned code, int entry) { entries[code] = entry; }
  WEFT_DEVICE static Column column(const Entries& entries) { return entries.data(); }

  template <int kSlots>
  WEFT_DEVICE static std::array<Word, kSlots> look_up(const std::array<Column, kParts>& columns,
                                                      const std::array<Codes, kParts>& codes) {
    std::array<Word, kSlots> entries;
    WEFT_UNROLL
    for (int slot = 0; slot < kSlots; ++slot)
      entries[slot] = columns[0][codes[0] >> 4 * slot & (kCodes - 1)];
    return entries;
  }

  static constexpr Word all(int value) { return value; }
  static constexpr Word only(int /*part*/, int value) { return value; }
  static constexpr int get(Word word, int /*part*/) { return int(word); }

  static constexpr Word max(Word a, Word b) { return a > b ? a : b; }
  static constexpr Word max(Word a, Word b, Word c) { return max(max(a, b), c); }
  static constexpr Word sub_max(Word a, Cost cost, Word b) { return max(a - cost.positive, b); }

  static constexpr Word greater(Word a, Word b) { return b - a; }
  static constexpr Word spread(Word top_bit) { return Word(int(top_bit) >> 31); }

  static constexpr Word from_above(Word lane_above, Word /*own*/) { return lane_above; }
  static constexpr Word from_below(Word /*own*/, Word lane_below) { return lane_below; }
};

/// Takes the bits of `a` where `mask` is set, and those of `b` elsewhere.
constexpr Word choose(Word mask, Word a, Word b) { return (a & mask) | (b & ~mask); }

}  // namespace weft::sw::gpu::dna
