// Asks for a read to be aligned again, with no band, where a gap too long for the band could pay.
#include <algorithm>
#include <array>

#include <weft/pipeline/aggregate.hpp>

#include "align/pairing/placements.hpp"
#include "align/stages/loci.hpp"
#include "align/stages/modules.hpp"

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

  /// A band is not always centred on the diagonal that a gap leaves.
  static constexpr int kWithinTheBand = kBand * 3 / 4;

  // The most windows for one read, and for one part of it.
  static constexpr std::size_t kMostWindows = 6;
  static constexpr int kMostForAPart = 3;

  void gather(std::uint32_t /*fragment*/, std::span<Placement> placements) override {
    for (const std::span<Placement> of_read : by_mate(context_, placements)) {
      for (const Placement& placement : of_read) emit<"placed">(placement);
      if (!of_read.empty()) widen(of_read);
    }
  }

  void widen(std::span<Placement> placements) {
    const ReadIndex read = placements.front().read;
    const std::span<const Placement> ranked = rank_distinct(context_, placements);
    const int length = context_.length(read);
    const int reach = longest_gap_that_could_pay(ranked.front());
    if (reach <= kWithinTheBand) return;

    std::array<const Placement*, kMostWindows> widened{};
    std::size_t count = 0;
    for (const Placement& placement : ranked) {
      const auto rivals = std::ranges::count_if(
          std::span(widened).first(count),
          [&](const Placement* better) { return compete(*better, placement, length); });
      if (rivals >= kMostForAPart || placement.merit < options_.least_score) continue;
      const Interval span{placement.span.begin - placement.begin - reach,
                          placement.span.end + (length - placement.end) + reach};
      const Interval inside = span.within(context_.reference().spans()[placement.contig]);
      emit<"wide">(
          Window{placement.read, placement.contig, inside, inside.begin, placement.reverse});
      widened[count++] = &placement;
      if (count == kMostWindows) return;
    }
  }

  /// A gap must win back what it costs. Outside a tandem repeat, the bases past it do not fit the
  /// band at all, and so were clipped.
  int longest_gap_that_could_pay(const Placement& best) const {
    const int length = context_.length(best.read);
    const int flawless = flawless_merit(context_, best);
    const int in_the_band = flawless - best.merit;
    const int loss =
        options_.perfect_merit(length) - flawless +
        (context_.evidence[best.read].tandem ? in_the_band
                                             : std::min(in_the_band, options_.substitution()));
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
