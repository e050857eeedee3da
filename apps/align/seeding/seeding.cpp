// From reads to the index entries of their seeds.
#include <algorithm>
#include <vector>

#include <weft/pipeline/stage.hpp>

#include "align/batch/checked.hpp"
#include "align/batch/sample.hpp"
#include "align/seeding/modules.hpp"
#include "align/seeding/seed_lookup.hpp"

namespace gpualign {
namespace {

/// Cuts a read into all its seeds, or into a few that do not overlap.
template <bool kDense>
class Seeds final : public weft::Stage<ReadIndex, weft::Channel<Seed>> {
 public:
  explicit Seeds(Context& context) : context_(context), shape_(context.index().shape()) {}

 private:
  /// Enough to settle a read with a few errors.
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

/// Looks seeds up by their cores, and the frequent ones again with their context.
class Lookup final : public weft::Stage<Seed, weft::Channel<SeedHits>> {
 public:
  static std::vector<weft::Variant> variants() { return SeedLookup::variants(); }

  Lookup(const Context& context, Strategies schedule)
      : index_(context.index().table()), schedule_(std::move(schedule)) {}

 private:
  void fire(std::span<Seed> seeds) override {
    keys_.resize(seeds.size());
    std::ranges::transform(seeds, keys_.begin(), &Seed::key);
    look_up(false, by_core_);

    keys_.clear();
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      if (seeds[i].narrows(by_core_[i])) keys_.push_back(seeds[i].key);
    }
    look_up(true, by_context_);

    auto narrow = by_context_.begin();
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      const Seed& seed = seeds[i];
      const bool narrowed = seed.narrows(by_core_[i]);
      emit(SeedHits{seed.parent, seed.offset, narrowed ? *narrow++ : by_core_[i], seed.flipped,
                    narrowed, seed.inexact});
    }
  }

  void look_up(bool with_context, std::vector<Hits>& hits) {
    if (keys_.empty()) return;
    hits.resize(keys_.size());
    count(compute(SeedLookup(index_, with_context, keys_, hits), schedule_));
  }

  const SeedTable index_;
  const Strategies schedule_;
  std::vector<std::uint64_t> keys_;
  std::vector<Hits> by_core_;
  std::vector<Hits> by_context_;
};

}  // namespace

void add_seeding(weft::Registry& registry) {
  registry.add("sparse_seeds", weft::entry_for<Seeds<false>, Context>())
      .add("dense_seeds", weft::entry_for<Seeds<true>, Context>())
      .add("seed_lookup", checked_entry<Lookup, SeedHits>(seed_sample));
}

}  // namespace gpualign
