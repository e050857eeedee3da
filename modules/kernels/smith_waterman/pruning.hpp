// Which cells a global alignment can pass through, once some alignment's score is known. Every cell
// of every best alignment is among them, so leaving out the others changes neither the score nor
// the traceback.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include <weft/kernels/smith_waterman/grid.hpp>

namespace weft::sw {

class Pruning {
 public:
  /// The diagonals on each side that are searched for a first score.
  static constexpr std::int64_t first_margin(const Grid& grid) {
    return std::max<std::int64_t>(32, grid.rows() / 100);
  }

  /// Whether that first search is a small part of the matrix.
  static bool pays(const Grid& grid, const PlainOptions& options) {
    const std::int64_t width = 2 * first_margin(grid) + std::abs(grid.columns() - grid.rows());
    return options.mode == Mode::global && 4 * width <= grid.rows() &&
           loss_per_diagonal(options) > 0;
  }

  /// `known_score` must be at most the best score.
  constexpr Pruning(const Grid& grid, const PlainOptions& options, int known_score)
      : rows_(grid.rows()),
        columns_(grid.columns()),
        highest_(options.highest),
        gaps_(options.gaps),
        known_score_(known_score),
        margin_((most_gain_from(0, 0) - known_score) / loss_per_diagonal(options)) {}

  /// The margin for Grid::between_corners that holds every best alignment.
  constexpr std::int64_t margin() const { return margin_; }

  /// Whether an alignment that has this score at a cell can still reach the known score.
  constexpr bool keeps(std::int64_t row, std::int64_t column, int score) const {
    return score + most_gain_from(row, column) >= known_score_;
  }

 private:
  /// To stray by one more diagonal takes a deletion and an insertion, in place of a match.
  static constexpr int loss_per_diagonal(const PlainOptions& options) {
    return options.highest + options.gaps.deletion.extend + options.gaps.insertion.extend;
  }

  /// At best, all the rest matches but for one gap, which is already open.
  constexpr std::int64_t most_gain_from(std::int64_t row, std::int64_t column) const {
    const std::int64_t matches = std::min(rows_ - row, columns_ - column);
    return matches * highest_ - (rows_ - row - matches) * gaps_.insertion.extend -
           (columns_ - column - matches) * gaps_.deletion.extend;
  }

  std::int64_t rows_;
  std::int64_t columns_;
  int highest_;
  Gaps gaps_;
  int known_score_;
  std::int64_t margin_;
};

}  // namespace weft::sw
