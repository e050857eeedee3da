// The stages of the exhaustive search, apart from those that align windows.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "align/batch/stage.hpp"
#include "align/exhaustive/tiles.hpp"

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
struct TileReference : PlainStep<weft::ArrayStage<ReadIndex, Window>> {
  template <class Executor>
  static void fire(std::span<const ReadIndex> reads, Context& context, Executor& executor) {
    const std::span<const Interval> contigs = executor.resident(context.reference().spans());
    const ReadLayout layout = reads_in(context, executor).layout;
    const Options options = context.options;
    const std::span tiles = executor.template allocate<Tiles>(reads.size());
    executor.for_each(reads.size(), [=] WEFT_PORTABLE(std::size_t i) {
      tiles[i] = Tiles(layout.length(reads[i]), options);
    });
    executor.emit_ranges(reads.size() * 2 * contigs.size(), [=] WEFT_PORTABLE(std::size_t i) {
      const std::size_t strand = i / contigs.size();
      const auto contig = static_cast<ContigIndex>(i % contigs.size());
      return ContigWindows{{reads[strand / 2], contig, contigs[contig], 0, strand % 2 == 1},
                           tiles[strand / 2]};
    });
  }
};

/// The base of a stage that takes the placements of a fragment, and works on each of its reads.
template <class... Channels>
struct ByRead : PlainStep<weft::PerParent<Placement, Channels...>> {
  /// Calls `visit(ranked)` with the best `count` placements of each read, in the order of
  /// RanksBefore. Returns false as soon as such a call does.
  static constexpr bool for_each_read(std::span<Placement> placements, std::size_t count,
                                      auto visit) {
    Placement* begin = placements.data();
    Placement* const end = begin + placements.size();
    Placement* const second =
        std::partition(begin, end, [](const Placement& each) { return each.read % 2 == 0; });
    for (Placement* stop = second; begin != end; begin = stop, stop = end) {
      if (begin == stop) continue;
      Placement* const ranked_end = begin + std::min<std::size_t>(count, stop - begin);
      std::partial_sort(begin, ranked_end, stop, RanksBefore{});
      if (!visit(std::span<const Placement>(begin, ranked_end))) return false;
    }
    return true;
  }
};

inline constexpr std::string_view kNotAligned =
    "the design must align the best window, and not only score it";

/// Emits each read's best window to be aligned, and the scores of its best few windows.
struct BestWindow : ByRead<weft::Channel<Window, "best">, weft::Channel<Placement, "scores">> {
  BestWindow(const Context& /*context*/, auto& /*memory*/) {}

  constexpr weft::Needs needs(std::span<const Placement> /*placements*/) const {
    return {.outputs = 2 * kKeptWindows};
  }

  constexpr void operator()(std::span<Placement> placements, std::span<Scratch> /*scratch*/,
                            auto& best, auto& scores) const {
    for_each_read(placements, kKeptWindows, [&](std::span<const Placement> ranked) {
      best(window_of(ranked.front(), ranked.front().span));
      for (const Placement& score : ranked) scores(score);
      return true;
    });
  }
};

/// Keeps each read's alignment and the windows that are apart from it. Of the other windows, it
/// emits the parts that lie beside the alignment, to be scored again.
struct FlankAlignment
    : ByRead<weft::Channel<Placement, "placed">, weft::Channel<Window, "flanks">> {
  static constexpr std::string_view kFailure = kNotAligned;

  std::span<const Interval> contigs;
  ReadLayout reads;
  Options options;

  FlankAlignment(Context& context, auto& memory)
      : contigs(memory.resident(context.reference().spans())),
        reads(reads_in(context, memory).layout),
        options(context.options) {}

  constexpr weft::Needs needs(std::span<const Placement> placements) const {
    return {.outputs = 2 * placements.size()};
  }

  constexpr bool operator()(std::span<Placement> placements, std::span<Scratch> /*scratch*/,
                            auto& placed, auto& flanks) const {
    return for_each_read(placements, placements.size(), [&](std::span<const Placement> ranked) {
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
      const Position reach = longest_span(reads.length(best.read), options);
      rescore(Interval{best.span.begin + 1, best.span.end + reach}.within(contigs[best.contig]));
      return true;
    });
  }
};

/// Emits each read's alignment, with the score of its best rival and its mapping quality.
struct RateBest : ByRead<weft::Channel<AlignmentRecord>> {
  static constexpr std::string_view kFailure = kNotAligned;

  RateBest(const Context& /*context*/, auto& /*memory*/) {}

  constexpr weft::Needs needs(std::span<const Placement> /*placements*/) const {
    return {.outputs = 2};
  }

  constexpr bool operator()(std::span<Placement> placements, std::span<Scratch> /*scratch*/,
                            auto& emit) const {
    return for_each_read(placements, placements.size(), [&](std::span<const Placement> ranked) {
      if (ranked.front().is_score_only()) return false;
      emit(judge(ranked));
      return true;
    });
  }

  /// The mapping quality depends on the CIGAR, which is in the host's memory.
  static AlignmentRecord complete_on_host(const AlignmentRecord& record, const Context& context) {
    return with_quality(record, context);
  }
};

}  // namespace gpualign
