// Aligns reads to windows of the reference, by Smith-Waterman.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <weft/kernels/smith_waterman/smith_waterman.hpp>

#include "align/extension/loci.hpp"
#include "align/extension/pair_alignment.hpp"

namespace gpualign {

/// Returns a placement that spans the whole window, and has only a score.
constexpr Placement scored_window(const BatchView& batch, const Window& window, int score) {
  return {.parent = batch.fragment_of(window.parent),
          .read = window.parent,
          .span = window.span,
          .contig = window.contig,
          .score = score,
          .adjusted_score = score,
          .reverse = window.reverse};
}

/// Emits the alignments that reach the minimum clip-adjusted score.
template <DnaTask kTask>
struct AlignWindows : DpStage<Window, Placement> {
  static_assert(is_local(kTask));

  using DpStage::DpStage;

  static std::vector<weft::Variant> variants() { return weft::sw::SmithWaterman::variants(); }

  template <class Executor>
  WEFT_PORTABLE void fire(std::span<const Window> windows, Executor& executor) const {
    auto& arrays = executor.arrays;
    const std::span pairs =
        arrays.template tabulate<PairToAlign>(windows.size(), [&](std::size_t i) {
          const auto& [read, contig, span, diagonal, reverse] = windows[i];
          const Position start = batch.start(read, reverse);
          return PairToAlign{{start, start + batch.length(read)},
                             span,
                             has_band(kTask) ? static_cast<std::int32_t>(diagonal - span.begin) : 0,
                             reverse};
        });
    const DnaOptionsFor<kTask, kBand> options{{.match = batch.options.match,
                                               .mismatch = batch.options.mismatch,
                                               .gaps = batch.options.gaps,
                                               .bonuses = bonuses()}};
    const FlatAlignments found = align_in(arrays, unpack_pairs(arrays, batch, pairs), options);
    const std::uint32_t first_run = store_cigars(executor, pairs, found);
    const std::span kept = arrays.select(found.all.size(), [&](std::size_t i) {
      const FlatAlignment& alignment = found.all[i];
      return alignment.target_end > alignment.target_begin &&
             alignment.score >= batch.options.min_adjusted_score();
    });
    executor.emit_each(kept.size(), [&](std::size_t i) {
      return place(windows[kept[i]], found.all[kept[i]], first_run);
    });
  }

  constexpr weft::sw::Bonuses bonuses() const {
    return batch.options.exhaustive ? weft::sw::Bonuses{} : batch.options.clips;
  }

  constexpr Placement place(const Window& window, const FlatAlignment& alignment,
                            std::uint32_t first_run) const {
    Placement placement = scored_window(batch, window, alignment.score);
    placement.begin = static_cast<std::int32_t>(alignment.query_begin);
    placement.end = static_cast<std::int32_t>(alignment.query_end);
    placement.span = {window.span.begin + alignment.target_begin,
                      window.span.begin + alignment.target_end};
    const auto [left, right] = bonuses().on_strand(window.reverse);
    if (placement.begin == 0) placement.score -= left;
    if (placement.end == batch.length(window.parent)) placement.score -= right;
    if (alignment.runs > 1) {
      placement.first_run = first_run + alignment.first_run;
      placement.runs = alignment.runs;
    }
    return placement;
  }
};

}  // namespace gpualign
