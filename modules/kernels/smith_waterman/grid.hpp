// The geometry of a pair's dynamic-programming matrix. Rows run over the query and columns over the
// target; row 0 and column 0 are the borders.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>

#include <weft/core/item.hpp>
#include <weft/kernels/smith_waterman/alignment.hpp>

namespace weft::sw {

/// Scores stay within this much of 0, so that 32 bits have room for minus infinity below them.
inline constexpr std::int64_t kScoreLimit = std::int64_t{1} << 29;

/// The options without the substitution matrix: a plain value, which can be passed to a GPU kernel.
struct PlainOptions {
  Mode mode = Mode::local;
  Output output = Output::score;
  std::optional<std::uint32_t> band;
  std::optional<int> drop_off;
  Bonuses bonuses;
  Gaps gaps;
  int lowest = 0;
  int highest = 0;

  PlainOptions() = default;
  PlainOptions(const Options& options)
      : mode(options.mode),
        output(options.output),
        band(options.band),
        drop_off(options.drop_off),
        bonuses{options.start_bonus.value_or(options.end_bonus), options.end_bonus},
        gaps(options.scoring.gaps_by_kind()),
        lowest(options.scoring.lowest()),
        highest(options.scoring.highest()) {}
};

/// Which cells of one pair's matrix exist, and what scores its borders hold.
class Grid {
 public:
  Grid() = default;
  constexpr Grid(const Pair& pair, const PlainOptions& options)
      : rows_(static_cast<std::int64_t>(pair.query.size())),
        columns_(static_cast<std::int64_t>(pair.target.size())),
        diagonal_(options.band ? pair.diagonal : 0),
        band_(options.band ? *options.band : std::max(rows_, columns_)),
        gaps_(options.gaps),
        bonuses_(options.mode == Mode::local ? options.bonuses.on_strand(pair.reverse)
                                             : Bonuses{0, options.bonuses.end}),
        mode_(options.mode) {
    columns_ = std::clamp<std::int64_t>(rows_ + diagonal_ + band_, 0, columns_);
    if (!local()) depth_ = depth_under(options);
  }

  /// For a global alignment: returns the band that holds the diagonals of the first and last cells,
  /// and `margin` more on each side. It keeps this grid's depth.
  constexpr Grid between_corners(std::int64_t margin) const {
    Grid narrow = *this;
    narrow.diagonal_ = (columns_ - rows_) / 2;
    narrow.band_ = (std::max(columns_ - rows_, rows_ - columns_) + 1) / 2 + margin;
    return narrow;
  }

  constexpr std::int64_t rows() const { return rows_; }
  /// The number of columns, excluding those at the end where the band has left the matrix.
  constexpr std::int64_t columns() const { return columns_; }

  /// The band's first and last rows in a column. They may lie outside the matrix.
  constexpr std::int64_t band_top(std::int64_t column) const { return column - diagonal_ - band_; }
  constexpr std::int64_t band_bottom(std::int64_t column) const {
    return column - diagonal_ + band_;
  }
  /// The band's first and last columns in a row.
  constexpr std::int64_t band_left(std::int64_t row) const { return row + diagonal_ - band_; }
  constexpr std::int64_t band_right(std::int64_t row) const { return row + diagonal_ + band_; }
  constexpr bool in_band(std::int64_t row, std::int64_t column) const {
    return band_top(column) <= row && row <= band_bottom(column);
  }

  constexpr Shape shape() const {
    return {static_cast<std::uint32_t>(columns_),
            static_cast<std::uint32_t>(std::min(rows_, 2 * band_ + 1))};
  }

  constexpr bool local() const { return mode_ == Mode::local; }
  /// Whether the alignment starts at the start of the target.
  constexpr bool anchored() const { return mode_ == Mode::global || mode_ == Mode::extension; }

  constexpr Gaps gaps() const { return gaps_; }
  constexpr int origin() const { return bonuses_.start; }
  constexpr int end_bonus() const { return bonuses_.end; }
  constexpr int top(std::int64_t column) const {
    return anchored() && column > 0 ? -gaps_.deletion.of(column) : origin();
  }
  /// The score in column 0 of a row, before a local alignment's floor of 0 is applied.
  constexpr int left(std::int64_t row) const {
    return origin() - (row > 0 ? gaps_.insertion.of(row) : 0);
  }

  /// How far below 0 the lanes' range of scores must reach. The lowest value of a lane then serves
  /// as minus infinity, or as the floor of a local alignment, so saturating arithmetic gives either
  /// at no extra cost.
  constexpr std::int64_t depth() const { return depth_; }

  constexpr bool fits_32_bits(const PlainOptions& options) const {
    const std::int64_t highest = std::min(rows_, columns_) * options.highest;
    const std::int64_t longest_gap = rows_ * std::max(gaps_.insertion.extend, 1);
    return std::max({highest, longest_gap, depth_}) < kScoreLimit &&
           columns_ <= std::numeric_limits<std::int32_t>::max();
  }

 private:
  constexpr std::int64_t depth_under(const PlainOptions& options) const {
    const auto [open, extend] = gaps_.most();
    std::int64_t worst = open + rows_ * extend;
    if (options.band) {
      worst = open + std::min(band_, rows_ + columns_) * extend - options.lowest * rows_;
    } else if (anchored()) {
      worst += open + columns_ * extend;
    }
    return worst + open + extend + 1;
  }

  std::int64_t rows_ = 0;
  std::int64_t columns_ = 0;
  std::int64_t diagonal_ = 0;
  std::int64_t band_ = 0;
  std::int64_t depth_ = 0;
  Gaps gaps_;
  Bonuses bonuses_;
  Mode mode_ = Mode::local;
};

}  // namespace weft::sw
