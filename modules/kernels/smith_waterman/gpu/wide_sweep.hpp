// Fills one pair's matrix for the 32-bit kernel, a pass of rows at a time (see tiling.hpp). Every
// thread of a crew must make each call together.
#pragma once

#include <array>
#include <limits>

#include <weft/cuda/teams.hpp>
#include <weft/kernels/smith_waterman/gpu/kernels.hpp>
#include <weft/kernels/smith_waterman/traceback.hpp>

namespace weft::sw::gpu {

inline constexpr int kMinusInfinity = ScoredCell{}.score;

/// The four traceback decisions of one cell.
struct Nibble {
  unsigned bits;

  constexpr bool operator[](Plane plane) const { return (bits >> plane & 1) != 0; }
};

template <class Team, bool kTraced>
class WideSweep {
 public:
  Peaks peaks;            ///< the best among this lane's cells
  std::uint32_t columns;  ///< the number of columns to compute
  int* maxima = nullptr;  ///< if set, gets the best cell of each column from 1 on
  std::uint64_t steps = 0;

  WEFT_DEVICE WideSweep(Team& team, const Pair& pair, const Grid& grid, const Tiling& tiling,
                        const std::int8_t* scores, std::int64_t* scratch)
      : peaks(grid),
        columns(static_cast<std::uint32_t>(grid.columns())),
        team_(team),
        pair_(pair),
        grid_(grid),
        tiling_(tiling),
        scores_(scores),
        scratch_(scratch) {}

  /// Computes one pass. With `to_corner`, `peaks.last_row` gets the last cell of the last row
  /// instead of its best cell, as global alignment needs.
  WEFT_DEVICE void run(std::int64_t pass, bool to_corner) {
    const Span span = span_of(pass);
    const Span span_above = span_of(pass - 1);
    const std::int64_t above = pass * tiling_.height + team_.lane() * kWideRows;
    const auto last_step = static_cast<unsigned>(team_.crew_max(span.width)) + team_.size() - 1;
    Rows rows = rows_below(above, span.first);
    int diagonal = team_.lane() == 0 ? edge_at(pass, span_above, span.first - 1).h
                                     : left_of(above, span.first);
    const ValidRows valid_rows = valid_rows_below(above, span.first);
    Edge out{};
    for (unsigned step = 0; step < last_step; ++step) {
      const unsigned at = step - team_.lane();
      const std::int64_t column = span.first + at;
      Edge in = Edge::of(team_.shift(out.word()));
      if (at >= span.width) continue;
      if (team_.lane() == 0) in = edge_at(pass, span_above, column);
      const std::uint32_t decided =
          advance(rows, diagonal, in.f, valid_rows.mask_at(at), pair_.target[column - 1]);
      diagonal = in.h;
      out = {rows.h[kWideRows - 1], in.f};
      if (kTraced) decisions_of(pass)[std::size_t{step} * team_.size() + team_.lane()] = decided;
      if (team_.lane() == team_.size() - 1 && pass + 1 < tiling_.passes) {
        edges_below(pass)[at] = out.word();
      }
      note_peaks(rows, above, column, to_corner);
    }
    steps += last_step;
    team_.sync();
  }

  /// Returns a cell's traceback decisions. Unless the tiling keeps all decisions, `pass` must be
  /// the last pass that was run.
  WEFT_DEVICE Nibble decisions(std::int64_t pass, std::int64_t row, std::int64_t column) const {
    const auto within = static_cast<unsigned>(row - 1 - pass * tiling_.height);
    const unsigned lane = within / kWideRows;
    const std::int64_t step = column - span_of(pass).first + lane;
    return {decisions_of(pass)[step * team_.size() + lane] >> within % kWideRows * kPlanes};
  }

 private:
  /// The columns of a pass.
  struct Span {
    std::int64_t first;
    unsigned width;
  };

  /// H of a row, and F of the next.
  struct Edge {
    int h;
    int f;

    WEFT_DEVICE static Edge of(std::int64_t word) { return {int(word), int(word >> 32)}; }
    WEFT_DEVICE std::int64_t word() const { return std::int64_t{f} << 32 | std::uint32_t(h); }
  };

  /// H of a column, and E of the next.
  struct Rows {
    std::array<int, kWideRows> h;
    std::array<int, kWideRows> e;
    std::array<int, kWideRows> table_row;
  };

  /// Which of a lane's rows are inside both the matrix and the band, counted from the lane's first
  /// row. The band's two ends are given for the pass's first column, and move down one row with
  /// each further column.
  struct ValidRows {
    int band_begin;
    int band_end;
    int matrix_end;

    WEFT_DEVICE unsigned mask_at(unsigned at) const {
      constexpr unsigned kTallestPass = cuda::kMaxThreads * kWideRows;
      const int end = std::min(band_end + int(std::min(at, +kTallestPass)), +matrix_end);
      return ((1U << std::max(end, 0)) - 1) &
             ~0U << std::clamp(band_begin + int(at), 0, +kWideRows);
    }
  };

  WEFT_DEVICE ValidRows valid_rows_below(std::int64_t above, std::int64_t column) const {
    const auto count_to = [&](std::int64_t row) {
      return int(
          std::clamp<std::int64_t>(row - above, std::numeric_limits<int>::min(), +kWideRows));
    };
    return {count_to(grid_.band_top(column) - 1), count_to(grid_.band_bottom(column)),
            count_to(grid_.rows())};
  }

  WEFT_DEVICE Span span_of(std::int64_t pass) const {
    const std::int64_t above = pass * tiling_.height;
    const std::int64_t first = std::max<std::int64_t>(grid_.band_left(above + 1), 1);
    const auto last = std::min<std::int64_t>(grid_.band_right(above + tiling_.height), columns);
    return {first, pass < tiling_.passes && last >= first ? unsigned(last - first + 1) : 0};
  }

  WEFT_DEVICE std::int64_t* edges_below(std::int64_t pass) const {
    return scratch_ + (tiling_.keeps_decisions ? pass % 2 : pass) * tiling_.width;
  }
  WEFT_DEVICE std::uint32_t* decisions_of(std::int64_t pass) const {
    const std::int64_t before = tiling_.keeps_decisions ? pass * tiling_.pass_decisions : 0;
    return reinterpret_cast<std::uint32_t*>(scratch_ + tiling_.decisions_at + before);
  }

  /// H just before a pass's first column: the border, or a cell that the band has not reached.
  WEFT_DEVICE int left_of(std::int64_t row, std::int64_t first_column) const {
    if (first_column > 1 || row > grid_.rows() || !grid_.in_band(row, 0)) return kMinusInfinity;
    return grid_.local() ? std::max(grid_.left(row), 0) : grid_.left(row);
  }

  WEFT_DEVICE Edge edge_at(std::int64_t pass, Span span_above, std::int64_t column) const {
    if (column == 0) return {left_of(pass * tiling_.height, 1), kMinusInfinity};
    if (pass == 0 && column <= columns && grid_.in_band(0, column)) {
      return {grid_.top(column), grid_.top(column) - grid_.gaps().insertion.of(1)};
    }
    const auto at = static_cast<std::uint64_t>(column - span_above.first);
    if (pass == 0 || pass >= tiling_.passes || at >= span_above.width)
      return {kMinusInfinity, kMinusInfinity};
    return Edge::of(edges_below(pass - 1)[at]);
  }

  WEFT_DEVICE Rows rows_below(std::int64_t above, std::int64_t first_column) const {
    Rows rows;
    WEFT_UNROLL
    for (int i = 0; i < kWideRows; ++i) {
      rows.h[i] = left_of(above + 1 + i, first_column);
      rows.e[i] = rows.h[i] - grid_.gaps().deletion.of(1);
      rows.table_row[i] = above + i < grid_.rows() ? pair_.query[above + i] * kTableSide : 0;
    }
    return rows;
  }

  /// Only H need be masked outside the band: no gap leads from there back into it.
  WEFT_DEVICE std::uint32_t advance(Rows& rows, int diagonal, int& f, unsigned exist,
                                    Symbol target) const {
    const std::int8_t* const scores = scores_ + target;
    const int floor = grid_.local() ? 0 : +kMinusInfinity;
    const auto [deletion, insertion] = grid_.gaps();
    std::uint32_t decided = 0;
    WEFT_UNROLL
    for (int i = 0; i < kWideRows; ++i) {
      const int match = diagonal + scores[rows.table_row[i]];
      const int e = rows.e[i];
      const int gap = std::max(e, f);
      const int h = (exist >> i & 1) != 0 ? std::max(std::max(match, gap), floor) : +kMinusInfinity;
      if (kTraced) {
        decided |= (unsigned{gap > match} << kByGap | unsigned{f > e} << kByInsertion |
                    unsigned{e - deletion.extend > h - deletion.of(1)} << kDeletionGoesOn |
                    unsigned{f - insertion.extend > h - insertion.of(1)} << kInsertionGoesOn)
                   << i * kPlanes;
      }
      diagonal = rows.h[i];
      rows.h[i] = h;
      rows.e[i] = std::max(e - deletion.extend, h - deletion.of(1));
      f = std::max(f - insertion.extend, h - insertion.of(1));
    }
    return decided;
  }

  WEFT_DEVICE void note_peaks(const Rows& rows, std::int64_t above, std::int64_t column,
                              bool to_corner) {
    int column_max = kMinusInfinity;
    WEFT_UNROLL
    for (int i = 0; i < kWideRows; ++i) column_max = std::max(column_max, rows.h[i]);
    if (maxima != nullptr) atomicMax(&maxima[column - 1], column_max);

    ScoredCell& best = peaks.anywhere;
    if (column_max > best.score || (column_max == best.score && column < best.column)) {
      int first = 0;
      WEFT_UNROLL
      for (int i = kWideRows - 1; i >= 0; --i) first = rows.h[i] == column_max ? i : first;
      best = {column_max, above + 1 + first, column};
    }
    if (const std::int64_t last = grid_.rows() - above - 1; last >= 0 && last < kWideRows) {
      int h = kMinusInfinity;
      // Reads rows.h[last] without a run-time index, which would keep the array out of registers.
      WEFT_UNROLL
      for (int i = 0; i < kWideRows; ++i) h = (1U << last >> i & 1) != 0 ? rows.h[i] : h;
      if (to_corner || h > peaks.last_row.score) peaks.last_row = {h, grid_.rows(), column};
    }
  }

  Team& team_;
  const Pair& pair_;
  const Grid grid_;  ///< a copy: an object that points into itself cannot live in registers
  const Tiling tiling_;
  const std::int8_t* scores_;
  std::int64_t* scratch_;
};

}  // namespace weft::sw::gpu
