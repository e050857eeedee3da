// The plain steps of the exhaustive search.
#include "align/exhaustive/tiles.hpp"

#include <algorithm>

#include <weft/pipeline/aggregate.hpp>

#include "align/batch/placements.hpp"
#include "align/exhaustive/modules.hpp"

namespace gpualign {
namespace {

using weft::Channel;

/// The base of a module that takes the placements of one read at a time.
template <class... Channels>
class ByRead : public weft::Aggregate<Placement, Channels...> {
 public:
  explicit ByRead(const Context& context) : context_(context) {}

 protected:
  virtual void gather_read(std::span<const Placement> ranked) = 0;

  const Context& context_;

 private:
  void gather(std::uint32_t /*fragment*/, std::span<Placement> placements) final {
    for (const std::span<Placement> of_read : by_mate(context_, placements)) {
      std::ranges::sort(of_read, RanksBefore{});
      if (!of_read.empty()) gather_read(of_read);
    }
  }
};

class Tile final : public weft::Stage<ReadIndex, Channel<Window>> {
 public:
  explicit Tile(const Context& context) : context_(context) {}

 private:
  void fire(std::span<ReadIndex> reads) override {
    for (const ReadIndex read : reads) {
      for (const bool reverse : {false, true}) tile(read, reverse);
    }
  }

  void tile(ReadIndex read, bool reverse) {
    const Tiles tiles(context_.length(read), context_.options);
    for (ContigIndex number = 0; const Interval contig : context_.reference().spans()) {
      for (Position i = 0, count = tiles.count(contig); i < count; ++i) {
        emit(Window{read, number, tiles.at(contig, i), 0, reverse});
      }
      ++number;
    }
  }

  const Context& context_;
};

class BestWindow final : public ByRead<Channel<Window, "best">, Channel<Placement, "scores">> {
  using ByRead::ByRead;

  void gather_read(std::span<const Placement> ranked) override {
    emit<"best">(window_of(ranked.front(), ranked.front().span));
    for (const Placement& score : ranked.first(std::min(kKeptWindows, ranked.size())))
      emit<"scores">(score);
  }
};

class Flank final : public ByRead<Channel<Placement, "placed">, Channel<Window, "flanks">> {
  using ByRead::ByRead;

  void gather_read(std::span<const Placement> ranked) override {
    const Placement& best = ranked.front();
    expect_aligned(!best.is_score_only());
    flank(
        ranked, context_.reference().spans()[best.contig],
        longest_span(context_.length(best.read), context_.options),
        [&](const Placement& kept) { emit<"placed">(kept); },
        [&](const Window& rest) { emit<"flanks">(rest); });
  }
};

class RateBest final : public ByRead<Channel<AlignmentRecord>> {
  using ByRead::ByRead;

  void gather_read(std::span<const Placement> ranked) override {
    expect_aligned(!ranked.front().is_score_only());
    emit(with_quality(judge(ranked), context_));
  }
};

}  // namespace

void add_tiles(weft::Registry& registry) {
  registry.add("tile_reference", weft::entry_for<Tile, Context>())
      .add("best_window", weft::entry_for<BestWindow, Context>())
      .add("flank_alignment", weft::entry_for<Flank, Context>())
      .add("rate_best", weft::entry_for<RateBest, Context>());
}

}  // namespace gpualign
