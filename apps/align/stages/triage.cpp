// Decides from a read's segments what more it needs: nothing, gapped alignment, or more seeds.
#include <weft/pipeline/aggregate.hpp>

#include "align/stages/diagonal_order.hpp"
#include "align/stages/loci.hpp"
#include "align/stages/modules.hpp"

namespace gpualign {
namespace {

using weft::Channel;

template <class... MoreChannels>
class Sorter : public weft::Aggregate<Segment, Channel<Placement, "settled">,
                                      Channel<Window, "gapped">, MoreChannels...> {
 public:
  explicit Sorter(Context& context) : context_(context), loci_(context) {}

 protected:
  std::span<const Locus> rank(ReadIndex read, std::span<Segment> segments) {
    return loci_.rank(segments, context_.evidence[read]);
  }

  void pass_on(ReadIndex read, std::span<const Locus> loci) {
    const Reference& reference = context_.reference();
    const int length = context_.length(read);
    for (const auto& [segment, diagonal, merit, needs_gaps] : loci) {
      const ContigIndex contig = reference.contig_at(segment->diagonal + segment->anchor);
      if (needs_gaps) {
        const Interval band{diagonal - kBand, diagonal + length + kBand};
        this->template emit<"gapped">(Window{read, contig,
                                             band.within(reference.contigs()[contig].span),
                                             diagonal, segment->reverse});
      } else if (segment->score >= context_.options.least_score) {
        this->template emit<"settled">(Placement{.parent = context_.fragment_of(read),
                                                 .read = read,
                                                 .span = {diagonal, diagonal + length},
                                                 .contig = contig,
                                                 .end = length,
                                                 .score = segment->score,
                                                 .merit = merit,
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

/// After sparse seeds. A read is settled if it matches a locus from end to end, so well that any
/// locus which the seeds missed must be clearly worse.
class Settle final : public Sorter<Channel<ReadIndex, "unsettled">> {
  using Sorter::Sorter;

  static constexpr int kLead = 2;  ///< in substitutions

  std::uint32_t expected_parents() const override {
    return static_cast<std::uint32_t>(context_.reads().size());
  }

  void gather(ReadIndex read, std::span<Segment> segments) override {
    if (context_.chained[read]) return;
    const std::span<const Locus> loci = rank(read, segments);
    const Options& options = context_.options;
    const int least = options.perfect_merit(context_.length(read)) -
                      (context_.evidence[read].depth - kLead) * options.substitution();
    if (loci.empty() || loci.front().needs_gaps || loci.front().merit < least) {
      emit<"unsettled">(read);
    } else {
      pass_on(read, loci);
    }
  }
};

/// After dense seeds, when there are no more to try.
class Triage final : public Sorter<> {
  using Sorter::Sorter;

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
