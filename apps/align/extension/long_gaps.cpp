// Emits windows in which a read is aligned again with no band, if a gap that is too long for the
// band could raise its score.
#include <algorithm>
#include <array>

#include <weft/pipeline/aggregate.hpp>

#include "align/batch/placements.hpp"
#include "align/extension/loci.hpp"
#include "align/extension/modules.hpp"

namespace gpualign {
namespace {

using weft::Channel;

class SeekLongGaps final
    : public weft::Aggregate<Placement, Channel<Placement, "placed">, Channel<Window, "wide">> {
 public:
  explicit SeekLongGaps(const Context& context) : context_(context), options_(context.options) {}

 private:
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

  void gather(std::uint32_t /*fragment*/, std::span<Placement> placements) override {
    for (const std::span<Placement> of_read : by_mate(context_, placements)) {
      for (const Placement& placement : of_read) emit<"placed">(placement);
      if (!of_read.empty()) widen(of_read);
    }
  }

  void widen(std::span<Placement> placements) {
    const ReadIndex read = placements.front().read;
    const int length = context_.length(read);
    if (length > kLongestRead) return;
    const std::span<const Placement> ranked = rank_distinct(context_, placements);
    const int reach = longest_gap_that_could_pay(ranked);
    if (reach <= kWithinTheBand) return;

    std::array<const Placement*, kMaxWindows> widened{};
    std::size_t count = 0;
    for (const Placement& placement : ranked) {
      const auto rivals = std::ranges::count_if(
          std::span(widened).first(count),
          [&](const Placement* better) { return compete(*better, placement, length); });
      if (rivals >= kMaxPerPart || placement.adjusted_score < options_.min_score) continue;
      const auto [low, high] =
          std::minmax({placement.span.begin - placement.begin, placement.span.end - placement.end});
      const Interval span{low - reach, high + length + reach};
      const Interval inside = span.within(context_.reference().spans()[placement.contig]);
      emit<"wide">(
          Window{placement.read, placement.contig, inside, inside.begin, placement.reverse});
      widened[count++] = &placement;
      if (count == kMaxWindows) return;
    }
  }

  /// A gap must gain more than it costs, so the score that the best placement lost limits its
  /// length. The bases past such a gap were clipped, unless a repeat or a series of short gaps let
  /// them be aligned within the band.
  int longest_gap_that_could_pay(std::span<const Placement> ranked) const {
    const Placement& best = ranked.front();
    const int error_free = error_free_adjusted_score(context_, best);
    int loss = options_.perfect_adjusted_score(context_.length(best.read)) - error_free;
    const bool several_gaps = best.runs > 3;
    loss += several_gaps || is_in_a_tandem_repeat(context_, best, ranked)
                ? error_free - best.adjusted_score
                : std::min(error_free - best.adjusted_score, options_.substitution());
    return std::min((loss - options_.gaps.open) / options_.gaps.extend, kLongestGap);
  }

  const Context& context_;
  const Options& options_;
};

}  // namespace

void add_long_gaps(weft::Registry& registry) {
  registry.add("seek_long_gaps", weft::entry_for<SeekLongGaps, Context>());
}

}  // namespace gpualign
