// How a pair's matrix is divided among a team of threads (see cuda/teams.hpp). Each lane keeps some
// query rows in registers, and the target streams past, one column later for each lane. Only the
// cells in a lane's last row are shuffled to the next lane. A query with more rows than the team
// holds takes several passes.
#pragma once

#include <algorithm>
#include <cstdint>

#include <weft/kernels/smith_waterman/grid.hpp>

namespace weft::sw::gpu {

constexpr std::int64_t parts_of(std::int64_t whole, std::int64_t part) {
  return (whole + part - 1) / part;
}

/// The rows in a lane of the 32-bit kernel: their traceback decisions fill one 32-bit word.
inline constexpr int kWideRows = 8;

/// The passes of the 32-bit kernel over one pair, and the layout of its team's working memory,
/// counted in 64-bit words.
struct Tiling {
  std::int64_t height = 0;  ///< the rows in a pass
  std::int64_t passes = 0;
  std::int64_t width = 0;  ///< the maximum columns in a pass; a band can reduce it

  /// Whether the traceback decisions of all passes are stored. If not, each pass stores only its
  /// last row, and is recomputed when the traceback reaches it.
  bool keeps_decisions = true;

  std::int64_t edges = 0;  ///< the number of stored last rows, of `width` words each
  std::int64_t pass_decisions = 0;
  std::int64_t decisions_at = 0;
  std::int64_t runs_at = 0;
  std::int64_t maxima_at = 0;  ///< each column's best score, for a drop-off
  std::int64_t words = 0;

  constexpr Tiling(const Grid& grid, const PlainOptions& options, std::int64_t lanes,
                   std::int64_t trace_bytes)
      : height(lanes * kWideRows),
        passes(parts_of(grid.rows(), height)),
        width(std::min(grid.columns(), grid.band_right(height) - grid.band_left(1) + 1)) {
    const bool traced = options.output == Output::cigar;
    if (traced) pass_decisions = parts_of((width + lanes) * lanes, 2);
    keeps_decisions = passes <= 1 || passes * pass_decisions * 8 <= trace_bytes;
    if (passes > 1) edges = keeps_decisions ? 2 : passes;
    decisions_at = edges * width;
    runs_at = decisions_at + (keeps_decisions ? passes : 1) * pass_decisions;
    maxima_at = runs_at + (traced ? 3 * std::min(grid.rows(), grid.columns()) + 2 : 0);
    words = maxima_at + (options.drop_off ? parts_of(grid.columns(), 2) : 0);
  }
};

}  // namespace weft::sw::gpu
