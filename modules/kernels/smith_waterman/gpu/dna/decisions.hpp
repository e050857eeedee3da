// The traceback decisions of the DNA kernels, and how a warp's memory holds them. Eight lanes store
// each word side by side, which fills a sector of 32 bytes. Each such group of lanes has an array
// of its own, so a crew with few lanes takes little memory:
//
//   [group][step][word][lane of the group]
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <weft/kernels/smith_waterman/gpu/dna/numbers.hpp>
#include <weft/kernels/smith_waterman/gpu/tiling.hpp>

namespace weft::sw::gpu::dna {

/// A cell's traceback decisions. They are recorded in pairs, so their order matters.
enum Decision : std::uint8_t {
  kByGap,               ///< a gap beats the match
  kByInsertion,         ///< an insertion beats the deletions
  kDeletionGoesOn,      ///< for the next column, extending the deletion beats opening one here
  kInsertionGoesOn,     ///< for the next row, extending the insertion beats opening one here
  kLongDeletionGoesOn,  ///< this and the rest are only for two gap costs
  kLongInsertionGoesOn,
  kByLongDeletion,  ///< the deletion at the second cost beats that at the first
  kByLongInsertion,
};

struct Decisions {
  Word bits;

  constexpr bool operator[](int decision) const {
    return (bits >> (decision % 2 * 16 + decision / 2) & 1) != 0;
  }
};

/// `kWords` is the number of words that a lane records in each step.
template <int kWords>
struct DecisionMemory {
  static constexpr unsigned kGroupLanes = 8;
  static constexpr unsigned kStepWords = kWords * kGroupLanes;

  Word* words;
  int lanes;
  int steps;

  constexpr std::size_t size() const { return parts_of(lanes, kGroupLanes) * steps * kStepWords; }

  constexpr Word* at(unsigned lane, unsigned step, unsigned word) const {
    return words + (std::size_t{lane / kGroupLanes} * steps + step) * kStepWords +
           word * kGroupLanes + lane % kGroupLanes;
  }

  /// Stores one lane's steps, from the first on. A lane outside the crew's groups stores nothing.
  class Writer {
   public:
    WEFT_DEVICE explicit Writer(const DecisionMemory& memory)
        : has_room_(int(lane() / kGroupLanes * kGroupLanes) < memory.lanes),
          next_(memory.at(has_room_ ? lane() : 0, 0, 0)) {}

    WEFT_DEVICE void store(const std::array<Word, kWords>& step) {
      WEFT_UNROLL
      for (int word = 0; word < kWords; ++word) {
        if (has_room_) next_[word * kGroupLanes] = step[word];
      }
      next_ += kStepWords;
    }

   private:
    WEFT_DEVICE static unsigned lane() { return threadIdx.x % cuda::kWarpLanes; }

    bool has_room_;
    Word* next_;
  };
};

}  // namespace weft::sw::gpu::dna
