// The exhaustive search. Contigs are cut into overlapping windows, so that one long target fills
// the lanes as well as many short ones do. All windows are scored, and the best is aligned. Those
// that hold part of that alignment are then scored again without it, to find its rivals.
#include <algorithm>
#include <tuple>

#include <weft/pipeline/aggregate.hpp>

#include "align/pairing/fragment.hpp"
#include "align/stages/modules.hpp"

namespace gpualign {
namespace {

using weft::Channel;

/// The most reference bases in any alignment that scores enough: all matches and one deletion.
Position longest_span(int read_length, const Options& options) {
  const int spare =
      read_length * options.match - std::max(options.least_score, 1) - options.gaps.open;
  return read_length + std::max(0, spare / options.gaps.extend);
}

const Placement& alignment_among(std::span<const Placement> placements) {
  if (placements.front().is_score_only())
    throw weft::Error("the design must align the best window, and not only score it");
  return placements.front();
}

Window window_of(const Placement& placement, Interval span) {
  return {placement.read, placement.contig, span, 0, placement.reverse};
}

/// The base of a module that takes the placements of one read at a time. An alignment comes first,
/// and then the scores, from the best down; of equals, the first in the reference.
template <class... Channels>
class ByRead : public weft::Aggregate<Placement, Channels...> {
 public:
  explicit ByRead(const Context& context) : context_(context) {}

 protected:
  virtual void gather_read(std::span<const Placement> placements) = 0;

  const Context& context_;

 private:
  void gather(std::uint32_t /*fragment*/, std::span<Placement> placements) final {
    std::ranges::sort(placements, {}, [](const Placement& p) {
      return std::tuple(p.read, p.is_score_only(), -p.score, p.span, p.reverse);
    });
    const auto second =
        std::ranges::upper_bound(placements, placements[0].read, {}, &Placement::read);
    gather_read({placements.begin(), second});
    if (second != placements.end()) gather_read({second, placements.end()});
  }
};

class Tile final : public weft::Stage<ReadIndex, Channel<Window>> {
 public:
  explicit Tile(const Context& context) : context_(context) {}

 private:
  /// The longest target that is traced in a lane. The overlap costs a short read about 7% of it.
  static constexpr Position kUsualWindow = 4096;

  void fire(std::span<ReadIndex> reads) override {
    for (const ReadIndex read : reads) {
      const int length = context_.length(read);
      if (length * context_.options.match < std::max(context_.options.least_score, 1)) continue;
      for (const bool reverse : {false, true})
        tile(read, reverse, longest_span(length, context_.options));
    }
  }

  void tile(ReadIndex read, bool reverse, Position overlap) {
    const Position window = std::max(kUsualWindow, 8 * overlap);
    for (ContigIndex number = 0; const Contig& contig : context_.reference().contigs()) {
      Position begin = contig.span.begin;
      for (; begin + window < contig.span.end; begin += window - overlap) {
        emit(Window{read, number, {begin, begin + window}, 0, reverse});
      }
      emit(Window{read, number++, {begin, contig.span.end}, 0, reverse});
    }
  }

  const Context& context_;
};

class BestWindow final : public ByRead<Channel<Window, "best">, Channel<Placement, "scores">> {
  using ByRead::ByRead;

  /// An alignment touches two windows at most, so one of these is free of it.
  static constexpr std::size_t kKept = 3;

  void gather_read(std::span<const Placement> scores) override {
    emit<"best">(window_of(scores.front(), scores.front().span));
    for (const Placement& score : scores.first(std::min(kKept, scores.size())))
      emit<"scores">(score);
  }
};

class Flank final : public ByRead<Channel<Placement, "placed">, Channel<Window, "flanks">> {
  using ByRead::ByRead;

  void gather_read(std::span<const Placement> placements) override {
    const Placement& best = alignment_among(placements);
    emit<"placed">(best);
    for (const Placement& window : placements.subspan(1)) {
      if (window.reverse != best.reverse || !window.span.overlaps(best.span)) {
        emit<"placed">(window);
        continue;
      }
      rescore(best, {window.span.begin, best.span.begin});
      rescore(best, {best.span.end, window.span.end});
    }
    // In a tandem repeat an equal alignment overlaps this one, and starts later.
    const Position reach = longest_span(context_.length(best.read), context_.options);
    rescore(best, Interval{best.span.begin + 1, best.span.end + reach}.within(
                      context_.reference().contigs()[best.contig].span));
  }

  void rescore(const Placement& best, Interval span) {
    if (span.length() > 0) emit<"flanks">(window_of(best, span));
  }
};

class RateBest final : public ByRead<Channel<Verdict>> {
  using ByRead::ByRead;

  void gather_read(std::span<const Placement> placements) override {
    const Placement& best = alignment_among(placements);
    const auto rival = std::ranges::find_if(placements.subspan(1), [&](const Placement& other) {
      return other.score == best.score || other.reverse != best.reverse ||
             !other.span.overlaps(best.span);
    });
    const int rival_score = rival == placements.end() ? 0 : rival->score;
    const Options& options = context_.options;
    const int lead = best.score - std::max(rival_score, options.least_score - 1);
    emit(Verdict{
        best, rival_score,
        mapping_quality(lead * phred_per_point(best, context_.length(best.read), options))});
  }
};

}  // namespace

void add_search(weft::Registry& registry) {
  registry.add("tile_reference", weft::entry_for<Tile, Context>())
      .add("best_window", weft::entry_for<BestWindow, Context>())
      .add("flank_alignment", weft::entry_for<Flank, Context>())
      .add("rate_best", weft::entry_for<RateBest, Context>());
}

}  // namespace gpualign
