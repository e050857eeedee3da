// A chain is aligned in pieces, so that the pieces of many reads can share SIMD vectors:
//
//     left end      gap           gap            right end
//   ...........=.........=====..........=.................
//              pin       pin            pin
//
// A pin is the middle of an exact match, and the alignment passes through it.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "align/chaining/chain_refiner.hpp"
#include "align/chaining/chain_selector.hpp"
#include "align/chaining/pins.hpp"

namespace gpualign {

/// An end is extended within this many diagonals of its pin.
inline constexpr int kEndBand = 96;

/// Cuts the chains of one read into pieces, numbers them, and passes each to `emit`.
template <class Emit>
class PieceCutter {
 public:
  WEFT_PORTABLE PieceCutter(const BatchView& batch, ReadIndex read, TandemRepeats repeats,
                            ScratchSpace& scratch, Emit emit)
      : batch_(batch),
        repeats_(repeats),
        scratch_(scratch),
        emit_(emit),
        piece_{.parent = read},
        refiner_(batch, read, repeats, scratch),
        pins_(batch.reference, scratch),
        inverted_(batch, read, scratch),
        unsearched_(scratch) {}

  /// Cuts a chain into one or more runs of pieces, each from a left end to a right end. The chain
  /// gives several runs if a gap is too large to align, and each inversion within it gives another.
  WEFT_PORTABLE void cut(const SelectedChain& chain) {
    piece_.contig = batch_.reference.contig_at(chain.anchors.front().position);
    piece_.score_margin = chain.score_margin;
    const std::span matches = refiner_.refine(chain.anchors);
    Position begin = chain.offsets.begin;
    for (std::size_t first = 0, i = 1; i <= matches.size(); ++i) {
      const bool last = i == matches.size();
      if (!last && is_worth_aligning(Region::between(matches[i - 1], matches[i]))) continue;
      add_pieces(matches.first(i).subspan(std::exchange(first, i)),
                 {begin, last ? chain.offsets.end : matches[i].offset});
      begin = matches[i - 1].offset_end();
    }
    for (std::size_t i = 1; i < chain.anchors.size(); ++i)
      add_inversions(chain.anchors[i - 1], chain.anchors[i]);
  }

 private:
  /// Adds one run of pieces. Its two ends stay within the read's `offsets`.
  WEFT_GPU_NOINLINE WEFT_PORTABLE void add_pieces(std::span<const Anchor> chain, Interval offsets) {
    constexpr int kLongestEnd = 3'000;
    const std::span pins = pins_.find(chain);
    const auto add = [&](ChainPiece::Kind kind, const Region& region) {
      piece_.span = region.positions.within(batch_.reference.contigs[piece_.contig]);
      piece_.begin = static_cast<int>(region.offsets.begin);
      piece_.end = static_cast<int>(region.offsets.end);
      piece_.kind = kind;
      piece_.reverse = pins.front().reverse;
      emit_(piece_);
      ++piece_.ordinal;
    };
    const auto with_slack = [](Position bases) {
      return bases + std::min<Position>(bases, +kEndBand);
    };

    const Anchor& first = pins.front();
    const auto before = std::clamp<Position>(first.offset - offsets.begin, 0, +kLongestEnd);
    add(ChainPiece::Kind::left_end, {{first.offset - before, first.offset},
                                     {first.position - with_slack(before), first.position}});
    for (std::size_t i = 1; i < pins.size(); ++i)
      add(ChainPiece::Kind::gap, Region::between(pins[i - 1], pins[i]));
    const Anchor& last = pins.back();
    const auto after = std::clamp<Position>(offsets.end - last.offset_end(), 0, +kLongestEnd);
    add(ChainPiece::Kind::right_end,
        {{last.offset_end(), last.offset_end() + after},
         {last.position_end(), last.position_end() + with_slack(after)}});
  }

  /// A short inversion may hold no seed, or only frequent ones, so it is sought directly between
  /// two anchors. The search continues on each side of every match. A match within a tandem repeat
  /// is skipped, since it may be off by one unit, and some repeats are their own reverse
  /// complement.
  WEFT_PORTABLE void add_inversions(const Anchor& left, const Anchor& right) {
    constexpr Position kShortestInversion = 64;
    constexpr Position kShortestRest = 24;
    constexpr Position kMargin = 500;
    const Region gap = Region::between(left, right);
    if (gap.shorter_side() < kShortestInversion ||
        gap.longer_side() > LongestMatchFinder::kLongestSide)
      return;
    const int length = batch_.length(piece_.parent);
    const bool reverse = !left.reverse;
    unsearched_.push_back(on_strand(gap.offsets, true, length));
    while (!unsearched_.empty()) {
      const Region region{unsearched_.back(), gap.positions};
      unsearched_.pop_back();
      const std::optional<Anchor> match = inverted_.find(region, reverse);
      if (!match) continue;
      Interval found{match->offset, match->offset_end()};
      const std::span within = overlapping(repeats_, on_strand(found, reverse, length));
      if (within.empty()) {
        const std::span chain =
            LocalMatches(batch_, piece_.parent).continued({&*match, 1}, region, scratch_);
        found = {chain.front().offset, chain.back().offset_end()};
        add_pieces(chain, Interval{found.begin - kMargin, found.end + kMargin}.within({0, length}));
      } else {
        found = on_strand({within.front().span.begin, within.back().span.end}, reverse, length);
      }
      for (const Interval rest :
           {Interval{region.offsets.begin, found.begin}, Interval{found.end, region.offsets.end}}) {
        if (rest.length() >= (within.empty() ? kShortestInversion : kShortestRest))
          unsearched_.push_back(rest);
      }
    }
  }

  const BatchView& batch_;
  const TandemRepeats repeats_;
  ScratchSpace& scratch_;
  Emit emit_;
  ChainPiece piece_;  ///< the next piece, with the fields that it shares with the one before
  ChainRefiner refiner_;
  PinFinder pins_;
  LongestMatchFinder inverted_;
  /// The bases left to search for inversions, along the strand opposite to the chain's.
  ScratchVector<Interval> unsearched_;
};

}  // namespace gpualign
