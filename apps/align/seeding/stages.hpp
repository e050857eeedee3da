// The kernels that cut seeds from reads, look them up and list their hits.
#pragma once

#include <algorithm>

#include "align/batch/sample.hpp"
#include "align/seeding/enumeration_stage.hpp"
#include "align/seeding/lookup_stage.hpp"
#include "align/seeding/thorough_seeds.hpp"

namespace gpualign {

/// Cuts a read into a few seeds that do not overlap.
struct SparseSeeds : SeedSearchStage<weft::Expand<ReadIndex, Channel<Seed>>> {
  using SeedSearchStage::SeedSearchStage;

  WEFT_PORTABLE void operator()(ReadIndex read, auto& emit) const {
    constexpr int kSeeds = 8;  // enough to place a read that has a few errors
    evidence[read] = {.round = Round::sparse};
    const Interval whole = batch.forward_strand(read);
    const Position spacing = std::max<Position>(batch.shape.length(), whole.length() / kSeeds);
    for (Position at = whole.begin;
         (at = batch.shape.first_in(batch.bases, {at, whole.end})) < whole.end;) {
      const std::optional<Seed> seed = batch.seed_at(read, at);
      if (seed) emit(*seed);
      at += seed ? spacing : 1;
    }
  }
};

/// Cuts a read into all its seeds.
struct DenseSeeds
    : SeedSearchStage<weft::Expand<ReadIndex, Channel<Seed>>, weft::ReadsIfWritten<Chained>> {
  /// One thread of a GPU cuts a read, and one chains it, at an estimated 2 µs a base.
  static constexpr Position kMaxLengthUnderWatchdog = 200'000;

  DenseSeeds(Context& context, auto& memory) : SeedSearchStage(context, memory) {
    if (!memory.has_watchdog()) return;
    for (ReadIndex read = 0; read + 1 < context.starts.size(); ++read) {
      if (context.length(read) > kMaxLengthUnderWatchdog) {
        throw weft::DeviceMemoryError("a GPU that drives a display cannot map a read of {} bases",
                                      context.length(read));
      }
    }
  }

  WEFT_PORTABLE void operator()(ReadIndex read, auto& emit) const {
    evidence[read] = {.round = Round::dense};
    const auto visit = [&](Position at) {
      if (const std::optional<Seed> seed = batch.seed_at(read, at)) emit(*seed);
    };
    // A long read has no thorough search to look up its spare seeds later.
    const Interval whole = batch.forward_strand(read);
    batch.chained[read] ? batch.shape.for_each_indexed(batch.bases, whole, visit)
                        : batch.shape.for_each_in(batch.bases, whole, visit);
  }
};

void list_seeding_kernels(auto add) {
  add("sparse_seeds", kStage<SparseSeeds>);
  add("dense_seeds", kStage<DenseSeeds>);
  add("thorough_seeds", kStage<ThoroughSeeds>);
  add("seed_lookup", kStage<LookUpSeeds>, seed_sample);
  add("enumerate_hits", kStage<EnumerateHits>);
}

}  // namespace gpualign
