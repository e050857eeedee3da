// The GapFill kernel on a GPU. Only .cu files include this.
#pragma once

#include <span>

#include <weft/kernels/smith_waterman/gpu/in_block.hpp>

#include "align/chaining/gap_fill.hpp"

namespace gpualign {

/// It refuses the same scores as the CPU does, with the stage's `kFailure`.
WEFT_DEVICE FlatAlignments fill_gaps(weft::cuda::BlockArrays& arrays,
                                     std::span<const weft::sw::Pair> pairs,
                                     const TwoPieceScores& scores) {
  if (!scores.fit_a_byte()) arrays.stop(weft::cuda::detail::kStageFailed);
  const int surcharge = long_gap_surcharge(scores);
  return align_in(arrays, pairs,
                  DnaOptionsFor<DnaTask::two_piece>{{.match = scores.match,
                                                     .mismatch = scores.mismatch,
                                                     .ambiguous = TwoPieceScores::kAmbiguous,
                                                     .gaps = scores.gaps,
                                                     .long_gaps = scores.long_gaps,
                                                     .unequal_from = kLongGapDifference,
                                                     .unequal_surcharge = surcharge}});
}

}  // namespace gpualign
