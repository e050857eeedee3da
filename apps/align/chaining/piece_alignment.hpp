// The `fill_gaps` and `extend_ends` kernels, which align the chain pieces of many reads at a time.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <weft/kernels/smith_waterman/smith_waterman.hpp>

#include "align/chaining/gap_fill.hpp"
#include "align/chaining/path_cutter.hpp"
#include "align/chaining/pieces.hpp"

namespace gpualign {

/// Returns the pieces' sequences. A left end is aligned backwards, starting from its pin.
template <class Arrays>
WEFT_PORTABLE std::span<const PairToAlign> pairs_of(Arrays& arrays, const BatchView& batch,
                                                    std::span<const ChainPiece> pieces) {
  return arrays.template tabulate<PairToAlign>(pieces.size(), [&](std::size_t i) {
    const ChainPiece& piece = pieces[i];
    const Position start = batch.start(piece.parent, piece.reverse);
    return PairToAlign{{start + piece.begin, start + piece.end},
                       piece.span,
                       0,
                       piece.reverse,
                       piece.kind == ChainPiece::Kind::left_end};
  });
}

/// Returns the piece with its CIGAR. An end shrinks to the bases that aligned.
constexpr ChainPiece aligned(ChainPiece piece, const FlatAlignment& alignment,
                             std::uint32_t first_run) {
  const auto bases = static_cast<int>(alignment.query_end);
  if (piece.kind == ChainPiece::Kind::left_end) {
    piece.begin = piece.end - bases;
    piece.span.begin = piece.span.end - alignment.target_end;
  } else if (piece.kind == ChainPiece::Kind::right_end) {
    piece.end = piece.begin + bases;
    piece.span.end = piece.span.begin + alignment.target_end;
  }
  piece.first_run = first_run + alignment.first_run;
  piece.runs = alignment.runs;
  return piece;
}

struct FillGaps : DpStage<ChainPiece, ChainPiece> {
  static constexpr std::string_view kFailure = TwoPieceScores::kTooLarge;

  using DpStage::DpStage;

  static std::vector<weft::Variant> variants() { return GapFill::variants(); }

  template <class Executor>
  WEFT_PORTABLE void fire(std::span<const ChainPiece> pieces, Executor& executor) const {
    auto& arrays = executor.arrays;
    const std::span pairs = pairs_of(arrays, batch, pieces);
    const FlatAlignments found =
        fill_gaps(arrays, unpack_pairs(arrays, batch, pairs), batch.options.long_scores);
    const std::uint32_t first_run = store_cigars(executor, pairs, found);
    executor.emit_each(found.all.size(),
                       [&](std::size_t i) { return aligned(pieces[i], found.all[i], first_run); });
  }
};

/// Extends the two ends of chains. It uses only the costs of short gaps, since an end seldom has
/// enough matches to pay for a long gap.
struct ExtendEnds : DpStage<ChainPiece, ChainPiece> {
  using DpStage::DpStage;

  static std::vector<weft::Variant> variants() { return weft::sw::SmithWaterman::variants(); }

  template <class Executor>
  WEFT_PORTABLE void fire(std::span<const ChainPiece> pieces, Executor& executor) const {
    auto& arrays = executor.arrays;
    const TwoPieceScores& scores = batch.options.long_scores;
    const DnaOptionsFor<DnaTask::extension, kEndBand> options{
        {.match = scores.match,
         .mismatch = scores.mismatch,
         .gaps = scores.gaps,
         .drop_off = kDropOffMatches / 2 * scores.match}};
    const std::span pairs = pairs_of(arrays, batch, pieces);
    const FlatAlignments found = align_in(arrays, unpack_pairs(arrays, batch, pairs), options);
    const std::uint32_t first_run = store_cigars(executor, pairs, found);
    executor.emit_each(found.all.size(),
                       [&](std::size_t i) { return aligned(pieces[i], found.all[i], first_run); });
  }
};

}  // namespace gpualign
