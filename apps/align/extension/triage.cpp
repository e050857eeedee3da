// Decides from a read's segments what more it needs: nothing, gapped alignment, or more seeds.
#include <weft/pipeline/aggregate.hpp>

#include "align/extension/loci.hpp"
#include "align/extension/modules.hpp"
#include "align/seeding/diagonal_order.hpp"

namespace gpualign {
namespace {

using weft::Channel;

template <class... MoreChannels>
class LocusClassifier : public weft::Aggregate<Segment, Channel<Placement, "settled">,
                                               Channel<Window, "gapped">, MoreChannels...> {
 public:
  explicit LocusClassifier(Context& context) : context_(context), loci_(context) {}

 protected:
  std::span<const Locus> rank(ReadIndex read, std::span<Segment> segments) {
    return loci_.rank(segments, context_.evidence[read]);
  }

  void pass_on(ReadIndex read, std::span<const Locus> loci) {
    const Reference& reference = context_.reference();
    const int length = context_.length(read);
    for (const Locus& locus : loci) {
      const Segment* const segment = locus.segment;
      const Position diagonal = locus.diagonal;
      const ContigIndex contig = reference.contig_at(segment->diagonal + segment->anchor);
      if (locus.needs_gaps) {
        this->template emit<"gapped">(Window{read, contig,
                                             locus.window.within(reference.spans()[contig]),
                                             diagonal, segment->reverse});
      } else if (locus.adjusted_score >= context_.options.min_adjusted_score()) {
        this->template emit<"settled">(Placement{.parent = context_.fragment_of(read),
                                                 .read = read,
                                                 .span = {diagonal, diagonal + length},
                                                 .contig = contig,
                                                 .end = length,
                                                 .score = segment->score,
                                                 .adjusted_score = locus.adjusted_score,
                                                 .reverse = segment->reverse});
      }
    }
  }

  Context& context_;

 private:
  void prepare(std::span<Segment> segments) final { order_.sort(segments); }

  DiagonalOrder order_;
  Loci loci_;
};

/// Runs after the sparse seeds. A read is settled if it matches a locus from end to end, so well
/// that any locus which the seeds missed must be clearly worse.
class Settle final : public LocusClassifier<Channel<ReadIndex, "unsettled">> {
  using LocusClassifier::LocusClassifier;

  static constexpr int kLead = 2;  ///< in substitutions

  std::uint32_t expected_parents() const override {
    return static_cast<std::uint32_t>(context_.reads().size());
  }

  void gather(ReadIndex read, std::span<Segment> segments) override {
    if (context_.chained[read]) return;
    const std::span<const Locus> loci = rank(read, segments);
    if (!loci.empty() && is_settled(read, loci.front())) {
      pass_on(read, loci);
    } else {
      emit<"unsettled">(read);
    }
  }

  bool is_settled(ReadIndex read, const Locus& best) const {
    const Options& options = context_.options;
    const Evidence& evidence = context_.evidence[read];
    if (best.needs_gaps || best.kind != Locus::Kind::best_part) return false;
    if (options.secondary_output == SecondaryOutput::all)
      return false;  // -a reports the worse loci too
    return best.adjusted_score >= options.perfect_adjusted_score(context_.length(read)) -
                                      (evidence.depth() - kLead) * options.substitution();
  }
};

/// Runs after the dense or the thorough seeds, and passes on all the loci that were found.
class Triage final : public LocusClassifier<> {
  using LocusClassifier::LocusClassifier;

  void gather(ReadIndex read, std::span<Segment> segments) override {
    pass_on(read, rank(read, segments));
  }
};

}  // namespace

void add_triage(weft::Registry& registry) {
  registry.add("settle", weft::entry_for<Settle, Context>())
      .add("triage", weft::entry_for<Triage, Context>());
}

}  // namespace gpualign
