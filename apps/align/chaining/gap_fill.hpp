#pragma once

#include <oneapi/tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include <weft/core/kernel.hpp>
#include <weft/cpu/scratch.hpp>

#include "align/chaining/gap_fill_scalar.hpp"
#include "align/extension/pair_alignment.hpp"

namespace gpualign {

/// A kernel for global alignment of pairs of DNA sequences under two-piece affine gap costs. It
/// writes only the CIGARs. At a tie, the traceback prefers a match to a deletion, a deletion to an
/// insertion, and a shorter gap to a longer one.
struct GapFill {
  static constexpr std::uint64_t kGrain = std::uint64_t{1} << 24;  // cells
  static constexpr std::uint64_t kOverhead = 2'000;

  /// Scratch memory for each thread. A pair needs a byte for each of its DP cells.
  using Workspace = tbb::enumerable_thread_specific<weft::Scratch<std::int8_t>>;

  const TwoPieceScores& scores;
  std::span<const weft::sw::Pair> pairs;
  std::span<weft::sw::Alignment> alignments;
  Workspace& workspace;

  static std::vector<weft::Variant> variants();

  std::size_t size() const { return pairs.size(); }
  weft::Shape shape(weft::ItemIndex item) const { return gap_fill::shape_of(pairs[item]); }
  void run(weft::ItemList items, const weft::Schedule& schedule, weft::Counters& counters) const;

  /// The scalar reference implementation, which defines the result.
  void run_reference() const;

  /// Sets an item's CIGAR from its traceback bytes.
  void trace(weft::ItemIndex item, auto decisions) const {
    std::vector<CigarRun>& cigar = alignments[item].cigar;
    cigar.clear();
    gap_fill::trace_back(pairs[item], decisions, [&](CigarRun run) { cigar.push_back(run); });
    std::ranges::reverse(cigar);
  }
};

/// A pair whose lengths differ by this much needs a long gap.
inline constexpr int kLongGapDifference = 50;

/// In an expanded repeat, two long gaps can skip a few more of the read's errors than one can, and
/// so score better. A pair that needs one long gap therefore pays more to open each.
constexpr int long_gap_surcharge(const TwoPieceScores& scores) {
  const auto [open, extend] = scores.long_gaps.most();
  const int max_open =
      INT8_MAX - std::max({scores.mismatch, scores.match + extend, scores.gaps.most().extend});
  return std::max(std::min(3 * scores.long_gaps.least().open, max_open - open), 0);
}

/// Runs GapFill, with that surcharge for the pairs that need a long gap. gpu_gap_fill.hpp has the
/// overload for a GPU.
FlatAlignments fill_gaps(weft::CpuArrays& arrays, std::span<const weft::sw::Pair> pairs,
                         const TwoPieceScores& scores);

}  // namespace gpualign
