// The alignments of DNA that a read mapper needs, as plain values that device code can use.
#pragma once

#include <algorithm>
#include <cstdint>

#include <weft/kernels/smith_waterman/alignment.hpp>

namespace weft::sw {

/// Each task finds a score, both ends and a CIGAR.
enum class DnaTask : std::uint8_t {
  local,      ///< Mode::local, with bonuses for the ends of the query
  banded,     ///< the same, within a band
  extension,  ///< Mode::extension, within a band and with a drop-off
  two_piece,  ///< global, where a gap takes the lesser of two affine costs; it finds no score
};

constexpr bool is_local(DnaTask task) { return task == DnaTask::local || task == DnaTask::banded; }
constexpr bool has_band(DnaTask task) {
  return task == DnaTask::banded || task == DnaTask::extension;
}

constexpr std::int64_t length_difference(const Pair& pair) {
  const std::int64_t difference = std::ssize(pair.query) - std::ssize(pair.target);
  return std::max(difference, -difference);
}

/// The fields mean what they do in Scoring::dna and in Options, and have the same limits. A task
/// ignores those that it does not name.
struct DnaOptions {
  int match = 1;
  int mismatch = 4;
  int ambiguous = 1;
  Gaps gaps;
  Gaps long_gaps;  ///< the second cost of DnaTask::two_piece
  /// A pair whose lengths differ by at least `unequal_from` pays `unequal_surcharge` more to open a
  /// gap at that cost.
  int unequal_from = 0;
  int unequal_surcharge = 0;
  Bonuses bonuses;
  int drop_off = 0;

  constexpr Gaps long_gaps_of(const Pair& pair) const {
    return long_gaps.with_surcharge(length_difference(pair) >= unequal_from ? unequal_surcharge
                                                                            : 0);
  }

  constexpr int score(Symbol query, Symbol target) const {
    if (std::max(query, target) == Scoring::kAmbiguousBase) return -ambiguous;
    return query == target ? match : -mismatch;
  }
};

/// A GPU's kernel is compiled for one task and one band. A task with no band ignores `kBand`.
template <DnaTask kTask, int kBand = 0>
struct DnaOptionsFor : DnaOptions {
  static_assert(kBand >= 0 && kBand <= 175, "the band must fit in one warp of a GPU");
};

}  // namespace weft::sw
