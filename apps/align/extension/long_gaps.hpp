// Emits windows in which a read is aligned again with no band, if a gap that is too long for the
// band could raise its score.
#pragma once

#include <algorithm>
#include <array>

#include "align/batch/placements.hpp"
#include "align/batch/stage.hpp"
#include "align/extension/loci.hpp"

namespace gpualign {

struct SeekLongGaps : FragmentStage<Channel<Placement, "placed">, Channel<Window, "wide">> {
  using BatchStage::BatchStage;

  /// A longer gap splits the read.
  static constexpr int kLongestGap = 128;

  /// Without a band, the work grows with the square of the length. Only `-x sr` brings longer
  /// reads.
  static constexpr int kLongestRead = 1000;

  /// A band is not always centred on the diagonal that a gap leaves.
  static constexpr int kWithinTheBand = kBand * 3 / 4;

  // The maximum numbers of windows for one read, and for one part of a read.
  static constexpr std::size_t kMaxWindows = 6;
  static constexpr int kMaxPerPart = 3;

  WEFT_PORTABLE void operator()(FamilyOf<Placement> family, ScratchSpace& /*scratch*/, auto& placed,
                                auto& wide) const {
    for (const std::span<Placement> of_read : by_mate(batch, family.elements)) {
      for (const Placement& placement : of_read) placed(placement);
      if (!of_read.empty()) widen(of_read, wide);
    }
  }

  WEFT_PORTABLE void widen(std::span<Placement> placements, auto& wide) const {
    const ReadIndex read = placements.front().read;
    const int length = batch.length(read);
    if (length > kLongestRead) return;
    const std::span<const Placement> ranked = rank_distinct(batch, placements);
    const int reach = longest_gap_that_could_pay(ranked);
    if (reach <= kWithinTheBand) return;

    std::array<const Placement*, kMaxWindows> widened{};
    std::size_t count = 0;
    for (const Placement& placement : ranked) {
      const auto rivals = ranges::count_if(
          std::span(widened).first(count),
          [&](const Placement* better) { return compete(*better, placement, length); });
      if (rivals >= kMaxPerPart || placement.adjusted_score < batch.options.min_score) continue;
      const auto [low, high] =
          std::minmax({placement.span.begin - placement.begin, placement.span.end - placement.end});
      const Interval span{low - reach, high + length + reach};
      const Interval inside = span.within(batch.reference.contigs[placement.contig]);
      wide(Window{placement.read, placement.contig, inside, inside.begin, placement.reverse});
      widened[count++] = &placement;
      if (count == kMaxWindows) return;
    }
  }

  /// A gap must gain more than it costs, so the score that the best placement lost limits its
  /// length. The bases past such a gap were clipped, unless a repeat or a series of short gaps let
  /// them be aligned within the band.
  WEFT_PORTABLE int longest_gap_that_could_pay(std::span<const Placement> ranked) const {
    const Placement& best = ranked.front();
    const int error_free = error_free_adjusted_score(batch, best);
    int loss = batch.options.perfect_adjusted_score(batch.length(best.read)) - error_free;
    const bool several_gaps = best.runs > 3;
    loss += several_gaps || is_in_a_tandem_repeat(batch, best, ranked)
                ? error_free - best.adjusted_score
                : std::min(error_free - best.adjusted_score, batch.options.substitution());
    const auto [open, extend] = batch.options.gaps.least();
    return std::min((loss - open) / extend, +kLongestGap);
  }
};

}  // namespace gpualign
