// A chain is aligned in pieces, so that those of many reads can share vectors:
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

/// An end is extended within so many diagonals of its pin.
inline constexpr int kEndBand = 96;

class PieceCutter {
 public:
  explicit PieceCutter(const Context& context)
      : context_(context), refiner_(context), pins_(context.reference()) {}

  /// One or more runs of pieces, each from a left end to a right end: those of the chain, which is
  /// broken where a gap is too large to align, and those of any inversions within it. They have no
  /// ordinals yet.
  std::span<ChainPiece> cut(ReadIndex read, const SelectedChain& chain,
                            const TandemRepeats& repeats);

 private:
  void add_pieces(std::span<const Anchor> chain, Interval offsets);
  void add_inversions(const Anchor& left, const Anchor& right, const TandemRepeats& repeats);

  const Context& context_;
  ChainPiece common_{};  ///< what all pieces of the chain have in common
  ChainRefiner refiner_;
  PinFinder pins_;
  std::vector<Interval> unsearched_;  ///< for inversions, along the other strand
  std::vector<Anchor> inverted_;
  std::vector<ChainPiece> pieces_;
};

}  // namespace gpualign
