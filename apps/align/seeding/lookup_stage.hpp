// From seeds to the ranges of the index that hold their hits.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "align/batch/stage.hpp"
#include "align/seeding/seed_lookup.hpp"

namespace gpualign {

/// Looks seeds up by their cores, and the frequent ones again with their context.
struct LookUpSeeds : AlignerStage<weft::TileStage<Seed, SeedHits>> {
  static constexpr bool kSizesKnown = weft::SizedKernel<SeedLookup>;

  SeedTable index;

  LookUpSeeds(Context& context, auto& memory) : index(context.index_in(memory)) {}

  static std::vector<weft::Variant> variants() { return SeedLookup::variants(); }
  static void preload(Context& context, auto& memory) { context.index_in(memory); }

  template <class Executor>
  WEFT_PORTABLE void fire(std::span<const Seed> seeds, Executor& executor) const {
    auto& arrays = executor.arrays;
    const std::span keys = arrays.template tabulate<std::uint64_t>(
        seeds.size(), [&](std::size_t i) { return seeds[i].key; });
    const std::span by_core = arrays.template allocate<Hits>(seeds.size());
    arrays.run(SeedLookup(index, false, keys, by_core));

    const std::span frequent =
        arrays.select(seeds.size(), [&](std::size_t i) { return seeds[i].narrows(by_core[i]); });
    // For each frequent seed, its place in `frequent`.
    const std::span places = arrays.template allocate<std::uint32_t>(seeds.size());
    const std::span by_context = arrays.template allocate<Hits>(frequent.size());
    arrays.for_each(frequent.size(), [&](std::size_t i) {
      keys[i] = seeds[frequent[i]].key;
      places[frequent[i]] = static_cast<std::uint32_t>(i);
    });
    arrays.run(SeedLookup(index, true, keys.first(frequent.size()), by_context));

    executor.emit_each(seeds.size(), [&](std::size_t i) {
      const Seed& seed = seeds[i];
      const bool narrowed = seed.narrows(by_core[i]);
      const Hits hits = narrowed ? by_context[places[i]] : by_core[i];
      return SeedHits{seed.parent, seed.offset, hits, seed.flipped, narrowed, seed.inexact};
    });
  }
};

}  // namespace gpualign
