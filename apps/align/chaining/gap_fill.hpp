#pragma once

#include <oneapi/tbb/enumerable_thread_specific.h>

#include <cstdint>
#include <span>
#include <vector>

#include <weft/core/kernel.hpp>
#include <weft/cpu/scratch.hpp>
#include <weft/kernels/smith_waterman/alignment.hpp>

#include "align/batch/two_piece_scores.hpp"

namespace gpualign {

/// Aligns each pair of DNA from end to end, and writes only its CIGAR. Going back from the end, a
/// match is preferred to a deletion, that to an insertion, and a shorter gap to a longer one.
struct GapFill {
  static constexpr std::uint64_t kGrain = std::uint64_t{1} << 24;  // cells
  static constexpr std::uint64_t kOverhead = 2'000;

  /// A pair takes a byte for each of its cells.
  using Workspace = tbb::enumerable_thread_specific<weft::Scratch<std::int8_t>>;

  const TwoPieceScores& scores;
  std::span<const weft::sw::Pair> pairs;
  std::span<weft::sw::Alignment> alignments;
  Workspace& workspace;

  static std::vector<weft::Variant> variants();

  std::size_t size() const { return pairs.size(); }
  weft::Shape shape(weft::ItemIndex item) const {
    return {static_cast<std::uint32_t>(pairs[item].query.size()),
            static_cast<std::uint32_t>(pairs[item].target.size())};
  }
  void run(weft::ItemList items, const weft::Schedule& schedule, weft::Counters& counters) const;

  /// The definition, in scalar code.
  void run_reference() const;
};

}  // namespace gpualign
