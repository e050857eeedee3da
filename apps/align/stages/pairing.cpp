// From the placements of a fragment's reads to one verdict for each.
#include <algorithm>
#include <iterator>

#include <weft/pipeline/aggregate.hpp>

#include "align/pairing/echoes.hpp"
#include "align/pairing/fragment.hpp"
#include "align/stages/modules.hpp"

namespace gpualign {
namespace {

using weft::Channel;

/// Where a good placement has no partner, asks for its mate to be aligned beside it.
class SeekMates final
    : public weft::Aggregate<Placement, Channel<Placement, "placed">, Channel<Window, "missing">> {
 public:
  explicit SeekMates(const Context& context) : context_(context), fragment_(context) {}

 private:
  static constexpr int kMostWindows = 4;  ///< for each mate

  /// A pair that could reach this share of the best one's weight is worth seeking.
  static constexpr double kLeastShare = 1e-3;

  void gather(std::uint32_t /*fragment*/, std::span<Placement> placements) override {
    if (!context_.paired() || is_plain_pair(placements)) {
      for (const Placement& placement : placements) emit<"placed">(placement);
      return;
    }
    fragment_.weigh(placements);
    for (const std::size_t which : {0, 1}) {
      for (const Placement& placement : fragment_.mate(which).placements) emit<"placed">(placement);
      seek_partners(which);
    }
  }

  bool is_plain_pair(std::span<const Placement> placements) const {
    return placements.size() == 2 && placements[0].read != placements[1].read &&
           context_.inserts.is_proper(placements[0], placements[1]);
  }

  void seek_partners(std::size_t which) {
    const Fragment::Mate& self = fragment_.mate(which);
    const Fragment::Mate& other = fragment_.mate(1 - which);
    // With no proper pair at all, the mate's true locus may have had no seed, and be its best.
    const double hope = fragment_.is_proper() ? other.unseen_weight : 1;
    int windows = 0;
    for (std::size_t i = 0; i < self.placements.size() && windows < kMostWindows; ++i) {
      if (self.weights[i] * hope < fragment_.best_weight() * kLeastShare) break;
      if (fragment_.has_partner(which, self.placements[i])) continue;
      emit<"missing">(window_beside(self.placements[i]));
      ++windows;
    }
  }

  Window window_beside(const Placement& anchor) const {
    const InsertSize& inserts = context_.inserts;
    const ReadIndex mate = anchor.read ^ 1;
    const Position nearest = std::max<Position>(0, inserts.shortest - context_.length(mate));
    const Interval span =
        anchor.reverse ? Interval{anchor.span.end - inserts.longest, anchor.span.end - nearest}
                       : Interval{anchor.span.begin + nearest, anchor.span.begin + inserts.longest};
    const Interval inside = span.within(context_.reference().contigs()[anchor.contig].span);
    return {mate, anchor.contig, inside, inside.begin, !anchor.reverse};
  }

  const Context& context_;
  Fragment fragment_;
};

class Choose final : public weft::Aggregate<Placement, Channel<Verdict>> {
 public:
  explicit Choose(const Context& context) : context_(context), fragment_(context) {}

 private:
  void gather(std::uint32_t /*fragment*/, std::span<Placement> placements) override {
    fragment_.weigh(placements);
    if (fragment_.mate(0).mapped() && fragment_.mate(1).mapped()) weigh_echoes();
    for (const std::size_t which : {0, 1}) {
      if (!fragment_.mate(which).mapped()) continue;
      Verdict verdict = fragment_.verdict(which);
      parts_.clear();
      others_.clear();
      if (fragment_.mate(which).placements.size() > 1) {
        fragment_.add_parts(which, parts_);
        list_others(fragment_.mate(which));
      }
      verdict.parts = static_cast<std::uint32_t>(parts_.size());
      verdict.others = static_cast<std::uint32_t>(others_.size());
      emit(verdict);
      for (const Verdict& part : parts_) emit(part);
      for (const Placement& other : others_) emit(Verdict{other});
    }
  }

  /// Whether the seeds may have missed a locus that is as good as the chosen one.
  bool is_in_doubt(const Fragment::Mate& mate) const {
    constexpr double kLeastDoubt = 1e-4;
    const Placement& chosen = mate.placements[mate.chosen];
    return !context_.chained[chosen.read] &&
           (mate.unseen_weight > kLeastDoubt * mate.weights[mate.chosen] ||
            context_.evidence[chosen.read].depth <= substitutions_in(context_, chosen));
  }

  void weigh_echoes() {
    with_echoes_.clear();
    for (const std::size_t which : {0, 1}) {
      const Fragment::Mate& mate = fragment_.mate(which);
      if (is_in_doubt(mate)) add_echoes(context_, mate.placements[mate.chosen], with_echoes_);
    }
    if (with_echoes_.empty()) return;
    for (const std::size_t which : {0, 1})
      std::ranges::copy(fragment_.mate(which).placements, std::back_inserter(with_echoes_));
    fragment_.weigh(with_echoes_);
  }

  /// As in bwa, they must score 80% as much, and more than five are too many for a tag.
  void list_others(const Fragment::Mate& mate) {
    constexpr std::size_t kFew = 5;
    const Others wanted = context_.options.others;
    const bool all = wanted == Others::all;
    if (all && fragment_.is_proper()) return;
    const Placement& chosen = mate.placements[mate.chosen];
    for (const Placement& other : mate.placements) {
      if (&other != &chosen && (all || 5 * other.score >= 4 * chosen.score) &&
          compete(other, chosen, context_.length(chosen.read))) {
        others_.push_back(other);
      }
    }
    if (!all && others_.size() > kFew) others_.resize(wanted == Others::secondary ? kFew : 0);
  }

  const Context& context_;
  Fragment fragment_;
  std::vector<Placement> with_echoes_;
  std::vector<Verdict> parts_;
  std::vector<Placement> others_;
};

}  // namespace

void add_pairing(weft::Registry& registry) {
  registry.add("seek_mates", weft::entry_for<SeekMates, Context>())
      .add("choose_placement", weft::entry_for<Choose, Context>());
}

}  // namespace gpualign
