// The stages of the exhaustive search.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "align/exhaustive/tiles.hpp"
#include "align/extension/window_alignment.hpp"

namespace gpualign {

/// The windows of one contig, for one strand of one read.
struct ContigWindows {
  Window whole;  ///< spans the contig
  Tiles tiles;

  constexpr std::size_t size() const { return tiles.count(whole.span); }
  constexpr Window operator[](std::size_t number) const {
    return {whole.parent, whole.contig, tiles.at(whole.span, static_cast<Position>(number)), 0,
            whole.reverse};
  }
};

/// Emits every window of the reference, for each strand of each read.
struct TileReference : AlignerStage<weft::ArrayStage<ReadIndex, Window>> {
  template <class Executor>
  static void fire(std::span<const ReadIndex> reads, Context& context, Executor& executor) {
    const BatchView batch = context.view_in(executor);
    const std::span<const Interval> contigs = batch.reference.contigs;
    const std::span tiles = executor.arrays.template tabulate<Tiles>(
        reads.size(),
        [=] WEFT_PORTABLE(std::size_t i) { return Tiles(batch.length(reads[i]), batch.options); });
    executor.emit_ranges(reads.size() * 2 * contigs.size(), [=] WEFT_PORTABLE(std::size_t i) {
      const std::size_t strand = i / contigs.size();
      const auto contig = static_cast<ContigIndex>(i % contigs.size());
      return ContigWindows{{reads[strand / 2], contig, contigs[contig], 0, strand % 2 == 1},
                           tiles[strand / 2]};
    });
  }
};

/// Emits the windows that reach the minimum score, each with only its score.
struct ScoreWindows : AlignerStage<weft::ArrayStage<Window, Placement>> {
  static std::vector<weft::Variant> variants() { return weft::sw::SmithWaterman::variants(); }

  static void preload(Context& context, auto& memory) {
    context.reference_in(memory);
    memory.resident(std::span(context.database.symbols));
  }

  template <class Executor>
  static void fire(std::span<const Window> windows, Context& context, Executor& executor) {
    auto& arrays = executor.arrays;
    const BatchView batch = context.view_in(executor);
    const weft::sw::Sequence reference = executor.resident(std::span(context.database.symbols));
    // Consecutive windows of one strand of a read share its symbols, so that the kernels make its
    // profile only once.
    const auto queries = arrays.template allocate_each<weft::sw::Symbol>(
        windows.size(), [=] WEFT_PORTABLE(std::size_t i) {
          const bool repeats = i > 0 && windows[i].parent == windows[i - 1].parent &&
                               windows[i].reverse == windows[i - 1].reverse;
          return repeats ? 0 : batch.length(windows[i].parent);
        });
    const std::span pairs =
        arrays.template tabulate<weft::sw::Pair>(windows.size(), [=] WEFT_PORTABLE(std::size_t i) {
          const Window& window = windows[i];
          batch.bases.symbols(batch.start(window.parent, window.reverse), queries[i]);
          return weft::sw::Pair{
              queries.values.first(queries.starts[i + 1]).last(batch.length(window.parent)),
              reference.subspan(window.span.begin, window.span.length())};
        });
    const std::span found =
        align_in(arrays, pairs, weft::sw::Options{.scoring = batch.options.scoring()}).all;
    const int min_score = batch.options.min_adjusted_score();
    const std::span kept = arrays.select(
        windows.size(), [=] WEFT_PORTABLE(std::size_t i) { return found[i].score >= min_score; });
    executor.emit_each(kept.size(), [=] WEFT_PORTABLE(std::size_t i) {
      return scored_window(batch, windows[kept[i]], found[kept[i]].score);
    });
  }
};

/// The base of a stage that takes the placements of a fragment, and works on each of its reads.
template <class... Channels>
struct ByRead : BatchStage<weft::PerParent<Placement, Channels...>, weft::ReadsIfWritten<Chained>,
                           weft::ReadsIfWritten<Cigars>> {
  using ByRead::BatchStage::BatchStage;

  /// Calls `visit(ranked)` with the best `count` placements of each read, in the order of
  /// RanksBefore. Returns false as soon as such a call does.
  WEFT_PORTABLE bool for_each_read(std::span<Placement> placements, std::size_t count,
                                   auto visit) const {
    for (const std::span own : by_mate(this->batch, placements)) {
      const std::span ranked = own.first(std::min(count, own.size()));
      std::partial_sort(own.begin(), ranked.end(), own.end(), RanksBefore{});
      if (!ranked.empty() && !visit(ranked)) return false;
    }
    return true;
  }
};

inline constexpr std::string_view kNotAligned =
    "the design must align the best window, and not only score it";

/// Emits each read's best window to be aligned, and the scores of its best few windows.
struct BestWindow : ByRead<Channel<Window, "best">, Channel<Placement, "scores">> {
  using ByRead::ByRead;

  WEFT_PORTABLE void operator()(FamilyOf<Placement> family, ScratchSpace& /*scratch*/, auto& best,
                                auto& scores) const {
    for_each_read(family.elements, kKeptWindows, [&](std::span<const Placement> ranked) {
      best(window_of(ranked.front(), ranked.front().span));
      for (const Placement& score : ranked) scores(score);
      return true;
    });
  }
};

/// Keeps each read's alignment and the windows that are apart from it. Of the other windows, it
/// emits the parts that lie beside the alignment, to be scored again.
struct FlankAlignment : ByRead<Channel<Placement, "placed">, Channel<Window, "flanks">> {
  static constexpr std::string_view kFailure = kNotAligned;

  using ByRead::ByRead;

  WEFT_PORTABLE bool operator()(FamilyOf<Placement> family, ScratchSpace& /*scratch*/, auto& placed,
                                auto& flanks) const {
    return for_each_read(family.elements, SIZE_MAX, [&](std::span<const Placement> ranked) {
      const Placement& best = ranked.front();
      if (best.is_score_only()) return false;
      const auto rescore = [&](Interval span) {
        if (span.length() > 0) flanks(window_of(best, span));
      };
      placed(best);
      for (const Placement& window : ranked.subspan(1)) {
        if (is_apart(window, best)) {
          placed(window);
        } else {
          rescore({window.span.begin, best.span.begin});
          rescore({best.span.end, window.span.end});
        }
      }
      // In a tandem repeat an equal alignment overlaps this one, and starts later.
      const Position reach = longest_span(batch.length(best.read), batch.options);
      rescore(Interval{best.span.begin + 1, best.span.end + reach}.within(
          batch.reference.contigs[best.contig]));
      return true;
    });
  }
};

/// Emits each read's alignment, with the score of its best rival and its mapping quality.
struct RateBest : ByRead<Channel<AlignmentRecord>> {
  static constexpr std::string_view kFailure = kNotAligned;

  using ByRead::ByRead;

  WEFT_PORTABLE bool operator()(FamilyOf<Placement> family, ScratchSpace& /*scratch*/,
                                auto& emit) const {
    return for_each_read(family.elements, SIZE_MAX, [&](std::span<const Placement> ranked) {
      if (ranked.front().is_score_only()) return false;
      emit(with_quality({ranked.front(), rival_score_of(ranked)}, batch));
      return true;
    });
  }
};

void list_exhaustive_kernels(auto add) {
  add("tile_reference", kStage<TileReference>);
  add("score_window", kStage<ScoreWindows>);
  add("best_window", kStage<BestWindow>);
  add("align_window", kStage<AlignWindows<DnaTask::local>>);
  add("flank_alignment", kStage<FlankAlignment>);
  add("rate_best", kStage<RateBest>);
}

}  // namespace gpualign
