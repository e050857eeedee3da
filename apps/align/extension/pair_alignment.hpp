// The steps that all stages with a DP kernel share: they unpack pairs of sequences for it, and
// store the CIGARs that it finds.
#pragma once

#include <cstdint>
#include <span>

#include <weft/kernels/smith_waterman/in_stage.hpp>

#include "align/batch/stage.hpp"

namespace gpualign {

using weft::sw::DnaOptionsFor;
using weft::sw::DnaTask;
using weft::sw::FlatAlignment;
using weft::sw::FlatAlignments;

/// Part of one strand of a read, and the part of the reference to align it to.
struct PairToAlign {
  Interval query;  ///< in BatchView::bases
  Interval target;
  std::int32_t diagonal = 0;  ///< see weft::sw::Pair
  bool reverse = false;       ///< likewise
  bool backwards = false;     ///< both are aligned from their ends towards their starts
};

/// Returns the pairs' symbols. Consecutive pairs that have the same query share its symbols, which
/// the CPU's kernels are faster for.
template <class Arrays>
WEFT_PORTABLE std::span<const weft::sw::Pair> unpack_pairs(Arrays& arrays, const BatchView& batch,
                                                           std::span<const PairToAlign> pairs) {
  using weft::sw::Symbol;
  const auto queries = arrays.template allocate_each<Symbol>(pairs.size(), [&](std::size_t i) {
    const bool repeats = i > 0 && pairs[i].query == pairs[i - 1].query &&
                         pairs[i].backwards == pairs[i - 1].backwards;
    return repeats ? 0 : pairs[i].query.length();
  });
  const auto targets = arrays.template allocate_each<Symbol>(
      pairs.size(), [&](std::size_t i) { return pairs[i].target.length(); });
  return arrays.template tabulate<weft::sw::Pair>(pairs.size(), [&](std::size_t i) {
    const auto& [query, target, diagonal, reverse, backwards] = pairs[i];
    batch.bases.symbols(query.begin, queries[i]);
    batch.reference.symbols(target.begin, targets[i]);
    if (backwards) {
      ranges::reverse(queries[i]);
      ranges::reverse(targets[i]);
    }
    return weft::sw::Pair{queries.values.first(queries.starts[i + 1]).last(query.length()),
                          targets[i], diagonal, reverse};
  });
}

/// The base of a stage that aligns its items, and stores their CIGARs.
template <class In, class Out>
struct DpStage : BatchStage<weft::TileStage<In, Out>, weft::Writes<Cigars>> {
  weft::ArenaView<CigarRun> cigars;

  DpStage(const gpualign::Context& context, auto& memory)
      : DpStage::BatchStage(context, memory), cigars(memory.column(Cigars{})) {}

  /// Appends the CIGARs to the arena, each from left to right. Returns the index of the first run.
  template <class Executor>
  WEFT_PORTABLE std::uint32_t store_cigars(Executor& executor, std::span<const PairToAlign> pairs,
                                           FlatAlignments found) const {
    const auto appended = executor.append(cigars, found.runs.size());
    const std::span<CigarRun> stored = appended.second;
    executor.arrays.for_each(found.all.size(), [&](std::size_t i) {
      const std::uint32_t first = found.all[i].first_run;
      const std::uint32_t runs = found.all[i].runs;
      for (std::uint32_t run = 0; run < runs; ++run)
        stored[first + run] = found.runs[first + (pairs[i].backwards ? runs - 1 - run : run)];
    });
    return static_cast<std::uint32_t>(appended.first);
  }
};

}  // namespace gpualign
