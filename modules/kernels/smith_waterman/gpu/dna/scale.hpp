// How the DNA kernels store scores, and the table that lets them sweep past the matrix's borders
// with no test in the inner loop:
//
//                  target:  kBefore   A C G T N    kEnd    kAfter
//     query: kBefore           0          0          0        0
//            A C G T N         0        score       pad      pad
//            kEnd              0        bonus      bonus     pad
//            kAfter            0         pad        pad      pad
//
// The zeros carry a border's score along its diagonal, up to the matrix. The pad keeps a cell past
// the matrix from beating those within it. The row after the query adds the end bonus to the last
// row, so one maximum finds both kinds of end. The bonus must win outright: scores are doubled, and
// the row adds 1 less than twice the bonus. An odd maximum therefore lies in that row.
#pragma once

#include <algorithm>
#include <cstdint>

#include <weft/kernels/smith_waterman/alignment.hpp>
#include <weft/kernels/smith_waterman/dna_options.hpp>
#include <weft/kernels/smith_waterman/gpu/dna/numbers.hpp>

namespace weft::sw::gpu::dna {

template <DnaTask kTask>
struct Scale {
  /// What one point of a score is stored as.
  static constexpr int kUnit = is_local(kTask) ? 2 : 1;

  const DnaOptions& options;
  const Pair& pair;

  constexpr Bonuses bonuses() const {
    return is_local(kTask) ? options.bonuses.on_strand(pair.reverse) : Bonuses{};
  }

  /// In an extension, a cell below the last row must not beat the last row's cell in its column.
  constexpr int pad() const { return kTask == DnaTask::extension ? -options.gaps.most().of(1) : 0; }

  /// What the table adds to each score, so that none is negative.
  constexpr int bias() const {
    return kUnit * std::max(std::max(options.mismatch, options.ambiguous), -pad());
  }

  constexpr int entry(unsigned query, unsigned target) const {
    if (query == kBefore || target == kBefore) return bias();
    const int bonus = bonuses().end;
    if (query == kEnd && target != kAfter && bonus > 0) return bias() + kUnit * bonus - 1;
    if (query >= kEnd || target >= kEnd) return bias() + pad();
    return bias() + kUnit * options.score(Symbol(query), Symbol(target));
  }

  /// The most that a path can gain by its matches.
  constexpr std::int64_t gain() const {
    return std::int64_t{options.match} * std::min(std::ssize(pair.query), std::ssize(pair.target));
  }

  /// The stored value of a score of 0. No score falls below kFloor. That is the floor of a local
  /// alignment. In an extension it is too deep for a path to recover from, and a global alignment
  /// never reaches it.
  constexpr std::int64_t zero() const {
    if (is_local(kTask)) return kFloor;
    if (kTask == DnaTask::extension) return kFloor + gain() + options.drop_off + 1;
    const std::int64_t extend =
        std::min(options.gaps.most().extend, options.long_gaps.most().extend);
    const std::int64_t open =
        std::max(options.gaps.most().open, options.long_gaps_of(pair).most().open);
    return kFloor + 3 * open + extend * (std::ssize(pair.query) + std::ssize(pair.target)) + 1;
  }

  /// The stored value of the matrix's first cell.
  constexpr int origin() const { return int(zero()) + kUnit * bonuses().start; }

  constexpr bool fits_narrow() const {
    const int bonus = bonuses().end;
    return options.gaps.are_equal() && options.long_gaps.are_equal() && bonuses().start == bonus &&
           bias() + kUnit * std::max(options.match, bonus) <= Narrow::kMaxEntry &&
           std::ssize(pair.target) <= Narrow::kMaxColumns &&
           zero() + kUnit * (gain() + 2 * bonus) <= Narrow::kMaxStored;
  }
};

}  // namespace weft::sw::gpu::dna
