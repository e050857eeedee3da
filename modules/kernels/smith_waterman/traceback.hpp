// Turns the best cells and the recorded decisions of a filled matrix into an Alignment. All
// variants use this code, so they break ties in the same way.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>

#include <weft/kernels/smith_waterman/grid.hpp>

namespace weft::sw {

/// A cell of the matrix, and its score.
struct ScoredCell {
  int score = std::numeric_limits<int>::min() / 2;
  std::int64_t row = 0;
  std::int64_t column = 0;
};

/// The two places where an alignment may end.
struct Peaks {
  ScoredCell anywhere;
  ScoredCell last_row;  ///< in a global alignment, the last cell
  int end_bonus = 0;

  Peaks() = default;
  /// The peaks that are known before any cell is computed.
  constexpr explicit Peaks(const Grid& grid)
      : anywhere{.score = grid.origin()},
        last_row{.row = grid.rows()},
        end_bonus(grid.end_bonus()) {
    if (grid.in_band(grid.rows(), 0)) last_row.score = grid.left(grid.rows());
    if (!grid.local() || last_row.score >= 0) return;
    // The last row's first cell has at least the floor of 0, and may win by its bonus alone.
    const std::int64_t column = std::max<std::int64_t>(grid.band_left(grid.rows()), 0);
    if (column <= grid.columns() && grid.in_band(grid.rows(), column))
      last_row = {0, grid.rows(), column};
  }

  /// Returns the cell where the alignment ends. Its score includes the end bonus, if the alignment
  /// reaches the end of the query.
  constexpr ScoredCell end(const PlainOptions& options) const {
    const int bonus = reaches_last_row(options) ? end_bonus : 0;
    const ScoredCell peak = last_cell(options);
    return {peak.score + bonus, peak.row, peak.column};
  }
  constexpr ScoredCell last_cell(const PlainOptions& options) const {
    return reaches_last_row(options) ? last_row : anywhere;
  }

 private:
  constexpr bool reaches_last_row(const PlainOptions& options) const {
    return options.mode == Mode::global || options.mode == Mode::semi_global ||
           last_row.score + end_bonus > anywhere.score;
  }
};

/// The four traceback decisions that are recorded for a cell. Each is stored as a bit plane: one
/// bit for each lane of a vector.
enum Plane : std::uint8_t {
  kByGap,            ///< a gap beats the match
  kByInsertion,      ///< the insertion beats the deletion
  kDeletionGoesOn,   ///< for the next column, extending the deletion beats opening one here
  kInsertionGoesOn,  ///< for the next row, extending the insertion beats opening one here
  kPlanes,
};

/// Reads one lane's decisions from the bit planes of a vector of cells. If the planes are
/// interleaved, the bits of each two alternate.
template <std::size_t kPlaneBytes, bool kInterleaved>
struct LaneDecisions {
  const std::uint8_t* planes;
  std::size_t lane;

  bool operator[](Plane plane) const {
    const std::size_t first = kInterleaved ? plane / 2 * 2 : plane;
    const std::size_t bit = kInterleaved ? 2 * lane + plane % 2 : lane;
    return (planes[first * kPlaneBytes + bit / 8] >> bit % 8 & 1) != 0;
  }
};

/// Walks back from `end` to the alignment's start, and gives `emit` the runs of the CIGAR, last
/// first. It tracks the score of the current cell, so a local alignment needs no record of where it
/// starts. `decisions(row, column)` is never asked for a later row or column than before.
template <class Score, class DecisionsAt, class Emit>
constexpr ScoredCell trace_back(const Pair& pair, const Grid& grid, const Score& score_of,
                                ScoredCell end, DecisionsAt decisions, Emit emit) {
  ScoredCell at = end;
  CigarRun run{};
  const auto add = [&](Edit edit, std::int64_t length) {
    if (length == 0) return;
    if (run.length > 0 && run.edit != edit) emit(std::exchange(run, {}));
    run = {edit, run.length + static_cast<std::uint32_t>(length)};
  };
  const auto cross_gap = [&](Edit edit, std::int64_t& place, Plane goes_on) {
    const std::int64_t from = place--;
    while (place > 0 && decisions(at.row, at.column)[goes_on]) --place;
    add(edit, from - place);
    at.score += grid.gaps()[edit].of(from - place);
  };
  const bool local = grid.local();
  while (at.row > 0 && (!local || at.score > 0)) {
    if (at.column == 0) {
      add(Edit::insertion, std::exchange(at.row, 0));
    } else if (const auto here = decisions(at.row, at.column); !here[kByGap]) {
      at.score -= score_of(pair.query[--at.row], pair.target[--at.column]);
      add(Edit::match, 1);
    } else if (here[kByInsertion]) {
      cross_gap(Edit::insertion, at.row, kInsertionGoesOn);
    } else {
      cross_gap(Edit::deletion, at.column, kDeletionGoesOn);
    }
  }
  if (grid.anchored()) add(Edit::deletion, std::exchange(at.column, 0));
  if (run.length > 0) emit(run);
  return at;
}

/// Clears the alignment, but keeps its CIGAR's memory. Then sets its score, and its ends if wanted.
inline void set_end(ScoredCell end, Output output, Alignment& alignment) {
  alignment.cigar.clear();
  alignment = {.score = end.score, .cigar = std::move(alignment.cigar)};
  if (output == Output::score) return;
  alignment.query_end = static_cast<std::uint32_t>(end.row);
  alignment.target_end = static_cast<std::uint32_t>(end.column);
}

/// Chooses the end, and fills in as much of the alignment as was asked for.
template <class DecisionsAt>
void make_alignment(const Pair& pair, const Options& options, const Peaks& peaks,
                    DecisionsAt decisions, Alignment& alignment) {
  set_end(peaks.end(options), options.output, alignment);
  if (options.output != Output::cigar) return;
  const ScoredCell start =
      trace_back(pair, Grid(pair, options), options.scoring, peaks.last_cell(options), decisions,
                 [&](CigarRun run) { alignment.cigar.push_back(run); });
  std::ranges::reverse(alignment.cigar);
  alignment.query_begin = static_cast<std::uint32_t>(start.row);
  alignment.target_begin = static_cast<std::uint32_t>(start.column);
}

}  // namespace weft::sw
