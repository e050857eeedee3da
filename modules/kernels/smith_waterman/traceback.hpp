// From what a sweep found to an Alignment. All variants end here, so they break ties alike.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>

#include <weft/kernels/smith_waterman/grid.hpp>

namespace weft::sw {

struct Peak {
  int score = std::numeric_limits<int>::min() / 2;
  std::int64_t row = 0;
  std::int64_t column = 0;
};

/// The two places where an alignment may end.
struct Peaks {
  Peak anywhere;
  Peak last_row;  ///< in a global alignment, the last cell

  Peaks() = default;
  /// As they stand after column 0.
  explicit Peaks(const Grid& grid)
      : anywhere{.score = grid.origin()}, last_row{.row = grid.rows()} {
    if (grid.in_band(grid.rows(), 0)) last_row.score = grid.left(grid.rows());
  }
};

/// The four decisions recorded for a cell. Each is one mask of a vector, stored as bits.
enum Plane : std::uint8_t {
  kByGap,            ///< a gap beats the match
  kByInsertion,      ///< and the insertion beats the deletion
  kDeletionGoesOn,   ///< in the next column, extending beats opening here
  kInsertionGoesOn,  ///< in the next row, likewise
  kPlanes,
};

/// The planes of one vector of cells, seen from one of its lanes.
struct Decisions {
  const std::uint8_t* planes;
  std::size_t plane_bytes;
  std::size_t lane;

  bool operator[](Plane plane) const {
    return (planes[plane * plane_bytes + lane / 8] >> lane % 8 & 1) != 0;
  }
};

/// Walks back from `end`. It keeps the score of the cell it stands on, so a local alignment needs
/// no record of where it starts. `decisions(row, column)` is never asked for a later row or column
/// than before.
template <class DecisionsAt>
void trace_back(const Pair& pair, const Grid& grid, const Scoring& scoring, Peak end,
                DecisionsAt decisions, Alignment& alignment) {
  auto [score, row, column] = end;
  std::vector<CigarRun>& cigar = alignment.cigar;
  const auto add = [&](Edit edit, std::int64_t length) {
    if (length == 0) return;
    if (cigar.empty() || cigar.back().edit != edit) cigar.push_back({edit, 0});
    cigar.back().length += static_cast<std::uint32_t>(length);
  };
  const auto cross_gap = [&](Edit edit, std::int64_t& place, Plane goes_on) {
    const std::int64_t from = place--;
    while (place > 0 && decisions(row, column)[goes_on]) --place;
    add(edit, from - place);
    score += scoring.gaps().of(from - place);
  };
  const bool local = grid.local();
  while (row > 0 && (!local || score > 0)) {
    if (column == 0) {
      add(Edit::insertion, std::exchange(row, 0));
    } else if (const Decisions here = decisions(row, column); !here[kByGap]) {
      score -= scoring(pair.query[--row], pair.target[--column]);
      add(Edit::match, 1);
    } else if (here[kByInsertion]) {
      cross_gap(Edit::insertion, row, kInsertionGoesOn);
    } else {
      cross_gap(Edit::deletion, column, kDeletionGoesOn);
    }
  }
  if (grid.anchored()) add(Edit::deletion, std::exchange(column, 0));
  std::ranges::reverse(cigar);
  alignment.query_begin = static_cast<std::uint32_t>(row);
  alignment.target_begin = static_cast<std::uint32_t>(column);
}

/// Chooses the end, and fills in as much of the alignment as was asked for.
template <class DecisionsAt>
void conclude(const Pair& pair, const Options& options, const Peaks& peaks, DecisionsAt decisions,
              Alignment& alignment) {
  const bool to_last_row = options.mode == Mode::global || options.mode == Mode::semi_global ||
                           peaks.last_row.score + options.end_bonus > peaks.anywhere.score;
  const Peak end = to_last_row ? peaks.last_row : peaks.anywhere;
  alignment.cigar.clear();
  alignment = {.score = end.score + (to_last_row ? options.end_bonus : 0),
               .cigar = std::move(alignment.cigar)};
  if (options.output == Output::score) return;
  alignment.query_end = static_cast<std::uint32_t>(end.row);
  alignment.target_end = static_cast<std::uint32_t>(end.column);
  if (options.output == Output::ends) return;
  trace_back(pair, Grid(pair, options), options.scoring, end, decisions, alignment);
}

}  // namespace weft::sw
