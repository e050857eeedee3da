// A chain is aligned in pieces, so that the pieces of many reads can share SIMD vectors:
//
//     left end      gap           gap            right end
//   ...........=.........=====..........=.................
//              pin       pin            pin
//
// A pin is the middle of an exact match, and the alignment passes through it.
#pragma once

#include <span>
#include <vector>

#include "align/chaining/chain_refiner.hpp"
#include "align/chaining/chain_selector.hpp"
#include "align/chaining/pins.hpp"

namespace gpualign {

/// An end is extended within this many diagonals of its pin.
inline constexpr int kEndBand = 96;

class PieceCutter {
 public:
  explicit PieceCutter(const Context& context)
      : context_(context), refiner_(context), pins_(context.reference()) {}

  /// Cuts a chain into one or more runs of pieces, each from a left end to a right end. The chain
  /// gives several runs if a gap is too large to align, and each inversion within it gives another.
  /// The caller sets each piece's `ordinal`.
  std::span<ChainPiece> cut(ReadIndex read, const SelectedChain& chain,
                            const TandemRepeats& repeats);

 private:
  void add_pieces(std::span<const Anchor> chain, Interval offsets);
  void add_inversions(const Anchor& left, const Anchor& right, const TandemRepeats& repeats);

  const Context& context_;
  ChainPiece common_{};  ///< what all pieces of the chain have in common
  ChainRefiner refiner_;
  PinFinder pins_;
  /// The bases left to search for inversions, along the strand opposite to the chain's.
  std::vector<Interval> unsearched_;
  std::vector<Anchor> inverted_;
  std::vector<ChainPiece> pieces_;
};

}  // namespace gpualign
