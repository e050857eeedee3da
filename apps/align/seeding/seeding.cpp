// Cuts reads into seeds, and registers the stage that looks them up.
#include <algorithm>

#include <weft/pipeline/cpu_executor.hpp>

#include "align/batch/sample.hpp"
#include "align/seeding/lookup_stage.hpp"
#include "align/seeding/modules.hpp"

namespace gpualign {
namespace {

/// Cuts a read into all its seeds, or into a few that do not overlap.
template <bool kDense>
class Seeds final : public weft::Stage<ReadIndex, weft::Channel<Seed>> {
 public:
  explicit Seeds(Context& context) : context_(context), shape_(context.index().shape()) {}

 private:
  /// This many seeds are enough to place a read that has a few errors.
  static constexpr int kSparseSeeds = 8;

  void fire(std::span<ReadIndex> reads) override {
    const PackedBases& bases = context_.bases();
    for (const ReadIndex read : reads) {
      context_.evidence[read] = {.round = kDense ? Round::dense : Round::sparse};
      const Interval whole = context_.forward_strand(read);
      if constexpr (kDense) {
        // A long read has no thorough search to look up its spare seeds later.
        const auto visit = [&](Position at) { emit_seed(read, at); };
        context_.chained[read] ? shape_.for_each_indexed(bases, whole, visit)
                               : shape_.for_each_in(bases, whole, visit);
      } else {
        const Position spacing = std::max<Position>(shape_.length(), whole.length() / kSparseSeeds);
        for (Position at = whole.begin;
             (at = shape_.first_in(bases, {at, whole.end})) < whole.end;) {
          at += emit_seed(read, at) ? spacing : 1;
        }
      }
    }
  }

  bool emit_seed(ReadIndex read, Position at) {
    const std::optional<Seed> seed = context_.seed_at(read, at);
    if (seed) emit(*seed);
    return seed.has_value();
  }

  Context& context_;
  const SeedShape shape_;
};

}  // namespace

void add_seeding(weft::Registry& registry) {
  registry.add("sparse_seeds", weft::entry_for<Seeds<false>, Context>())
      .add("dense_seeds", weft::entry_for<Seeds<true>, Context>())
      .add("seed_lookup", weft::stage_entry<LookUpSeeds>(seed_sample));
}

}  // namespace gpualign
