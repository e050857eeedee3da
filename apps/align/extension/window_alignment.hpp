// Aligns reads to windows of the reference, by Smith-Waterman.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <weft/kernels/smith_waterman/smith_waterman.hpp>

#include "align/extension/loci.hpp"
#include "align/extension/pair_alignment.hpp"

namespace gpualign {

enum class Task : std::uint8_t { banded, unbanded, score };

/// Emits the alignments that reach the minimum clip-adjusted score.
template <Task kTask>
struct AlignWindows : AlignerStage<weft::ArrayStage<Window, Placement>, weft::Writes<Cigars>> {
  static std::vector<weft::Variant> variants() { return weft::sw::SmithWaterman::variants(); }

  static void preload(Context& context, auto& memory) {
    context.reference_in(memory);
    memory.resident(std::span(context.database.symbols));
  }

  static constexpr int end_bonus(const Options& options) {
    return options.exhaustive ? 0 : options.clip;
  }

  template <class Executor>
  static void fire(std::span<const Window> windows, Context& context, Executor& executor) {
    auto& arrays = executor.arrays;
    const BatchView batch = context.view_in(executor);
    const std::span pairs =
        arrays.template tabulate<PairToAlign>(windows.size(), [=] WEFT_PORTABLE(std::size_t i) {
          const auto& [read, contig, span, diagonal, reverse] = windows[i];
          const Position start = batch.start(read, reverse);
          return PairToAlign{
              {start, start + batch.length(read)},
              span,
              kTask == Task::banded ? static_cast<std::int32_t>(diagonal - span.begin) : 0};
        });
    const FlatAlignments found = align_in(
        arrays,
        unpack_pairs(arrays, batch, pairs, executor.resident(std::span(context.database.symbols))),
        {.scoring = batch.options.scoring(),
         .output = kTask == Task::score ? weft::sw::Output::score : weft::sw::Output::cigar,
         .band = kTask == Task::banded ? std::optional<std::uint32_t>(kBand) : std::nullopt,
         .end_bonus = end_bonus(batch.options)});
    const std::uint32_t first_run = store_cigars(executor, pairs, found);
    const std::span kept = arrays.select(windows.size(), [=] WEFT_PORTABLE(std::size_t i) {
      const Placement placement = place(batch, windows[i], found.all[i], first_run);
      return placement.span.length() > 0 &&
             placement.adjusted_score >= batch.options.min_adjusted_score();
    });
    executor.emit_each(kept.size(), [=] WEFT_PORTABLE(std::size_t i) {
      return place(batch, windows[kept[i]], found.all[kept[i]], first_run);
    });
  }

  static constexpr Placement place(const BatchView& batch, const Window& window,
                                   const FlatAlignment& alignment, std::uint32_t first_run) {
    Placement placement{.parent = batch.fragment_of(window.parent),
                        .read = window.parent,
                        .span = window.span,
                        .contig = window.contig,
                        .begin = static_cast<std::int32_t>(alignment.query_begin),
                        .end = static_cast<std::int32_t>(alignment.query_end),
                        .score = alignment.score,
                        .adjusted_score = alignment.score,
                        .reverse = window.reverse};
    if (kTask == Task::score) return placement;
    placement.span = {window.span.begin + alignment.target_begin,
                      window.span.begin + alignment.target_end};
    if (placement.begin == 0) placement.score -= end_bonus(batch.options);
    if (placement.end == batch.length(window.parent)) placement.score -= end_bonus(batch.options);
    if (alignment.runs > 1) {
      placement.first_run = first_run + alignment.first_run;
      placement.runs = alignment.runs;
    }
    return placement;
  }
};

}  // namespace gpualign
