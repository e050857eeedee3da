// Scores a short read's placement again, column by column.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "align/batch/batch_view.hpp"

namespace gpualign {

/// The running score along an alignment, and the best score of any stretch of it so far.
struct ScoreSum {
  int sum = 0;
  int lowest = 0;
  int best = 0;

  constexpr void add(int points) {
    sum += points;
    lowest = std::min(lowest, sum);
    best = std::max(best, sum - lowest);
  }

  /// Adds the columns of a span of the reference, against the placement's read from `offset` on.
  WEFT_PORTABLE void compare(const BatchView& batch, const Placement& placement, int offset,
                             Interval span) {
    const Position start = batch.start(placement.read, placement.reverse) + offset;
    std::array<weft::sw::Symbol, 64> read{};
    std::array<weft::sw::Symbol, 64> reference{};
    for (int at = 0; at < span.length(); at += static_cast<int>(read.size())) {
      const std::size_t count = std::min<std::size_t>(span.length() - at, read.size());
      batch.bases.symbols(start + at, std::span(read).first(count));
      batch.reference.symbols(span.begin + at, std::span(reference).first(count));
      for (std::size_t i = 0; i < count; ++i) add(batch.options.score_of(read[i], reference[i]));
    }
  }
};

WEFT_GPU_NOINLINE WEFT_PORTABLE inline ScoreSum score_along(const BatchView& batch,
                                                            const Placement& placement) {
  ScoreSum path;
  batch.for_each_run(placement, [&](CigarRun run, int offset, Position position) {
    if (run.edit != Edit::match) return path.add(-batch.options.gaps[run.edit].of(run.length));
    path.compare(batch, placement, offset, {position, position + run.length});
  });
  return path;
}

/// Gaps are left-aligned, so the matches on a diagonal may continue past the next gap. Each of the
/// alignment's diagonals is therefore also scored by itself, without gaps.
WEFT_GPU_NOINLINE WEFT_PORTABLE inline int best_local_score(const BatchView& batch,
                                                            const Placement& placement) {
  int best = score_along(batch, placement).best;
  if (placement.runs == 0) return best;
  batch.for_each_run(placement, [&](CigarRun run, int offset, Position position) {
    if (run.edit != Edit::match) return;
    const Interval diagonal{position - offset, position - offset + batch.length(placement.read)};
    const Interval inside = diagonal.within(batch.reference.contigs[placement.contig]);
    ScoreSum ungapped;
    ungapped.compare(batch, placement, static_cast<int>(inside.begin - diagonal.begin), inside);
    best = std::max(best, ungapped.best);
  });
  return best;
}

/// Whether the best local alignment at the placement's locus scores at least `min_score`. That
/// alignment may score more than the placement, if the placement was extended to an end of the read
/// through mismatches or a gap.
WEFT_PORTABLE inline bool reaches(const BatchView& batch, const Placement& placement,
                                  int min_score) {
  if (batch.chained[placement.read]) return true;  // it has passed the threshold for long reads
  min_score = std::max(min_score, 1);
  if (placement.score >= min_score) return true;
  return placement.adjusted_score >= min_score && best_local_score(batch, placement) >= min_score;
}

}  // namespace gpualign
