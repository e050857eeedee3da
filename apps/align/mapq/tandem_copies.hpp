// In a tandem repeat, a read aligns again a few periods away. Seeds miss such copies where the
// repeat is frequent, and Smith-Waterman gives only the best alignment in its window. Yet each copy
// competes with the placement that was found, and may pair as well with the mate.
#pragma once

#include <algorithm>
#include <climits>

#include "align/batch/rescoring.hpp"

namespace gpualign {

/// The number of mismatches that the placement would have if it were moved along the reference by
/// `shift`. Counting stops once the number exceeds `max_mismatches`.
WEFT_GPU_NOINLINE WEFT_PORTABLE inline int mismatches_at(const BatchView& batch,
                                                         const Placement& placement, Position shift,
                                                         int max_mismatches) {
  const Position start = batch.start(placement.read, placement.reverse);
  int count = 0;
  batch.for_each_run(placement, [&](CigarRun run, int offset, Position position) {
    if (run.edit != Edit::match) return;
    for (Position at = 0; at < run.length && count <= max_mismatches;
         at += PackedView::kWordBases) {
      const auto bases = std::min<Position>(PackedView::kWordBases, run.length - at);
      count += mismatches(batch.bases.word(start + offset + at),
                          batch.reference.word(position + shift + at), static_cast<int>(bases));
    }
  });
  return count;
}

/// Appends to `copies` the nearest positions on either side at which the placement's CIGAR aligns
/// nearly as well.
WEFT_PORTABLE inline void add_tandem_copies(const BatchView& batch, const Placement& placement,
                                            ScratchVector<Placement>& copies) {
  constexpr Position kFarthest = 256;
  constexpr int kMaxPerSide = 4;
  constexpr int kMaxExtraMismatches = 2;
  const Interval contig = batch.reference.contigs[placement.contig];
  const int own = mismatches_at(batch, placement, 0, INT_MAX);
  const int max_mismatches =
      std::min(own + kMaxExtraMismatches, std::max(own, placement.bases() / 8));

  // The first word of the longest run of matches rules out nearly every shift.
  Word read_word = 0;
  Position word_at = 0;
  int word_bases = 0;
  batch.for_each_run(placement, [&](CigarRun run, int offset, Position position) {
    const int bases = std::min<int>(static_cast<int>(run.length), +PackedView::kWordBases);
    if (run.edit != Edit::match || bases <= word_bases) return;
    read_word = batch.bases.word(batch.start(placement.read, placement.reverse) + offset);
    word_at = position;
    word_bases = bases;
  });
  const PackedView reference = batch.reference;

  for (const Position side : {-1, 1}) {
    int found = 0;
    for (Position distance = 1; distance <= kFarthest && found < kMaxPerSide; ++distance) {
      const Position shift = side * distance;
      const Interval span{placement.span.begin + shift, placement.span.end + shift};
      if (!contig.contains(span)) break;
      if (mismatches(read_word, reference.word(word_at + shift), word_bases) > max_mismatches ||
          mismatches_at(batch, placement, shift, max_mismatches) > max_mismatches) {
        continue;
      }
      Placement& copy = copies.push_back(placement);
      copy.span = span;
      copy.score = score_along(batch, copy).sum;
      copy.adjusted_score += copy.score - placement.score;
      ++found;
    }
  }
}

}  // namespace gpualign
