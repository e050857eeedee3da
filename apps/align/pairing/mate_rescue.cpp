// Mate rescue. Where a good placement is in no proper pair, this emits a window beside it in which
// to align the mate. Such a placement is called an anchor here.
#include <algorithm>

#include <weft/pipeline/aggregate.hpp>

#include "align/mapq/fragment.hpp"
#include "align/pairing/modules.hpp"

namespace gpualign {
namespace {

using weft::Channel;

class SeekMates final
    : public weft::Aggregate<Placement, Channel<Placement, "placed">, Channel<Window, "missing">> {
 public:
  explicit SeekMates(const Context& context) : context_(context), fragment_(context) {}

 private:
  /// The maximum number of anchors for one read. More are needed if the mate had too many equally
  /// good loci to keep them all, since only some of those may be in a proper pair.
  static constexpr int kMaxAnchors = 4;
  static constexpr int kMaxAnchorsAmongTies = 16;

  /// Rescue is tried only if the new pair's weight could be at least this, relative to the best's.
  static constexpr Phred kMinRelativeWeight = -30 * kPhred;

  void gather(std::uint32_t /*fragment*/, std::span<Placement> placements) override {
    if (!context_.paired() || is_plain_pair(placements)) {
      for (const Placement& placement : placements) emit<"placed">(placement);
      return;
    }
    fragment_.weigh(placements);
    for (const std::size_t which : {0, 1}) {
      for (const Placement& placement : fragment_.mate(which).all) emit<"placed">(placement);
      seek_partners(which);
    }
  }

  bool is_plain_pair(std::span<const Placement> placements) const {
    return placements.size() == 2 && placements[0].read != placements[1].read &&
           context_.library(placements[0].read).is_proper(placements[0], placements[1]);
  }

  void seek_partners(std::size_t which) {
    const Fragment::Mate& self = fragment_.mate(which);
    const Fragment::Mate& other = fragment_.mate(1 - which);
    // `max_mate_weight` is the highest weight that a rescued mate could have. With no proper pair
    // at all, the mate's true locus may have had no seed hit, and may be as good as its best.
    const Phred max_mate_weight = fragment_.is_proper() ? other.unseen_weight : 0;
    const int max_anchors =
        other.unseen_weight > 0 && context_.evidence[other.placements.front().read].has_dropped()
            ? kMaxAnchorsAmongTies
            : kMaxAnchors;
    int anchors = 0;
    for (std::size_t i = 0; i < self.placements.size() && anchors < max_anchors; ++i) {
      const Placement& anchor = self.placements[i];
      if (!context_.has_mate(anchor.read) ||
          self.choices[i].weight + max_mate_weight < fragment_.best_weight() + kMinRelativeWeight) {
        break;
      }
      if (!self.choices[i].can_anchor || fragment_.has_partner(which, i)) continue;
      for (const InsertMode& mode : context_.library(anchor.read).modes())
        emit<"missing">(window_beside(anchor, mode));
      ++anchors;
    }
  }

  Window window_beside(const Placement& anchor, const InsertMode& mode) const {
    using enum Orientation;
    const ReadIndex mate = anchor.read ^ 1;
    const bool opposite = mode.orientation == inward || mode.orientation == outward;
    const bool mate_is_ahead = opposite
                                   ? mode.orientation == inward
                                   : (mode.orientation == second_ahead) == (anchor.read < mate);
    const bool reverse = anchor.reverse != opposite;

    const Position from = five_prime_end(anchor);
    Interval span = mate_is_ahead != anchor.reverse
                        ? Interval{from + mode.shortest, from + mode.longest}
                        : Interval{from - mode.longest, from - mode.shortest};
    // So far `span` covers the mate's 5' end. Widen it to cover the rest of the mate, which in an
    // FR pair does not reach past the anchor's 5' end.
    const Position length = context_.length(mate);
    const Position rest = mode.orientation == inward ? std::min(length, mode.shortest) : length;
    reverse ? span.begin -= rest : span.end += rest;
    const Interval inside = span.within(context_.reference().spans()[anchor.contig]);
    return {mate, anchor.contig, inside, inside.begin, reverse};
  }

  const Context& context_;
  Fragment fragment_;
};

}  // namespace

void add_mate_rescue(weft::Registry& registry) {
  registry.add("seek_mates", weft::entry_for<SeekMates, Context>());
}

}  // namespace gpualign
