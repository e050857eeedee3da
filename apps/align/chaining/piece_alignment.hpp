// The `fill_gaps` and `extend_ends` kernels, which align the chain pieces of many reads at a time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <vector>

#include <weft/kernels/smith_waterman/smith_waterman.hpp>

#include "align/chaining/gap_fill.hpp"
#include "align/chaining/path_cutter.hpp"
#include "align/chaining/pieces.hpp"

namespace gpualign {

/// Returns the pieces' sequences. A left end is aligned backwards, starting from its pin.
template <class Arrays>
std::span<const PairToAlign> pairs_of(Arrays& arrays, const BatchView& batch,
                                      std::span<const ChainPiece> pieces) {
  return arrays.template tabulate<PairToAlign>(pieces.size(), [=] WEFT_PORTABLE(std::size_t i) {
    const ChainPiece& piece = pieces[i];
    const Position start = batch.start(piece.parent, piece.reverse);
    return PairToAlign{{start + piece.begin, start + piece.end},
                       piece.span,
                       0,
                       piece.kind == ChainPiece::Kind::left_end};
  });
}

/// Emits the pieces with their CIGARs. An end shrinks to the bases that aligned.
template <class Executor>
void emit_aligned(Executor& executor, std::span<const ChainPiece> pieces,
                  std::span<const PairToAlign> pairs, FlatAlignments found) {
  const std::uint32_t first_run = store_cigars(executor, pairs, found);
  executor.emit_each(pieces.size(), [=] WEFT_PORTABLE(std::size_t i) {
    ChainPiece piece = pieces[i];
    const FlatAlignment& alignment = found.all[i];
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
  });
}

using PieceStage = AlignerStage<weft::ArrayStage<ChainPiece, ChainPiece>, weft::Writes<Cigars>>;

struct FillGaps : PieceStage {
  static std::vector<weft::Variant> variants() { return GapFill::variants(); }

  template <class Executor>
  static void fire(std::span<const ChainPiece> all, Context& context, Executor& executor) {
    constexpr int kLongGap = 50;
    auto& arrays = executor.arrays;
    const BatchView batch = context.view_in(executor);
    for (const bool long_gap : {false, true}) {
      const std::span chosen = arrays.select(all.size(), [=] WEFT_PORTABLE(std::size_t i) {
        return (std::abs(all[i].end - all[i].begin - all[i].span.length()) >= kLongGap) == long_gap;
      });
      if (chosen.empty()) continue;
      const std::span pieces = arrays.template tabulate<ChainPiece>(
          chosen.size(), [=] WEFT_PORTABLE(std::size_t i) { return all[chosen[i]]; });
      const std::span pairs = pairs_of(arrays, batch, pieces);
      const TwoPieceScores& scores = batch.options.long_scores;
      emit_aligned(executor, pieces, pairs,
                   fill_gaps(arrays, unpack_pairs(arrays, batch, pairs),
                             long_gap ? with_costlier_long_gaps(scores) : scores));
    }
  }

  /// In an expanded repeat, two long gaps can skip a few more of the read's errors than one can,
  /// and so score better. A piece that needs one long gap therefore pays more to open each.
  static TwoPieceScores with_costlier_long_gaps(TwoPieceScores scores) {
    const int max_open =
        INT8_MAX -
        std::max({scores.mismatch, scores.match + scores.long_gaps.extend, scores.gaps.extend});
    scores.long_gaps.open =
        std::max(scores.long_gaps.open, std::min(4 * scores.long_gaps.open, max_open));
    return scores;
  }
};

/// Extends the two ends of chains. It uses only the costs of short gaps, since an end seldom has
/// enough matches to pay for a long gap.
struct ExtendEnds : PieceStage {
  static std::vector<weft::Variant> variants() { return weft::sw::SmithWaterman::variants(); }

  template <class Executor>
  static void fire(std::span<const ChainPiece> pieces, Context& context, Executor& executor) {
    auto& arrays = executor.arrays;
    const BatchView batch = context.view_in(executor);
    const TwoPieceScores& scores = batch.options.long_scores;
    const weft::sw::Options options{
        .scoring = weft::sw::Scoring::dna(scores.match, scores.mismatch, scores.gaps),
        .mode = weft::sw::Mode::extension,
        .output = weft::sw::Output::cigar,
        .band = kEndBand,
        .drop_off = kDropOffMatches / 2 * scores.match};
    const std::span pairs = pairs_of(arrays, batch, pieces);
    emit_aligned(executor, pieces, pairs,
                 align_in(arrays, unpack_pairs(arrays, batch, pairs), options));
  }
};

}  // namespace gpualign
