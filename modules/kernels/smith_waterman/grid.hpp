#pragma once

#include <algorithm>
#include <cstdint>

#include <weft/core/item.hpp>
#include <weft/kernels/smith_waterman/alignment.hpp>

namespace weft::sw {

/// The outline of one pair's matrix: which cells exist, and what its borders hold.
class Grid {
 public:
  Grid() = default;
  Grid(const Pair& pair, const Options& options)
      : options_(&options),
        rows_(static_cast<std::int64_t>(pair.query.size())),
        columns_(static_cast<std::int64_t>(pair.target.size())),
        diagonal_(options.band ? pair.diagonal : 0),
        band_(options.band ? *options.band : std::max(rows_, columns_)) {
    columns_ = std::clamp<std::int64_t>(rows_ + diagonal_ + band_, 0, columns_);
  }

  std::int64_t rows() const { return rows_; }
  /// Not counting those in which the band has left the matrix.
  std::int64_t columns() const { return columns_; }

  /// The band's first and last rows in a column. They may lie outside the matrix.
  std::int64_t band_top(std::int64_t column) const { return column - diagonal_ - band_; }
  std::int64_t band_bottom(std::int64_t column) const { return column - diagonal_ + band_; }
  bool in_band(std::int64_t row, std::int64_t column) const {
    return band_top(column) <= row && row <= band_bottom(column);
  }

  Shape shape() const {
    return {static_cast<std::uint32_t>(columns_),
            static_cast<std::uint32_t>(std::min(rows_, 2 * band_ + 1))};
  }

  bool local() const { return options_->mode == Mode::local; }
  /// Whether the alignment starts at the start of the target.
  bool anchored() const {
    return options_->mode == Mode::global || options_->mode == Mode::extension;
  }

  int origin() const { return local() ? options_->end_bonus : 0; }
  int top(std::int64_t column) const {
    return anchored() && column > 0 ? -options_->scoring.gaps().of(column) : origin();
  }
  /// Before a local alignment's floor of 0 is applied.
  int left(std::int64_t row) const {
    return row > 0 ? origin() - options_->scoring.gaps().of(row) : origin();
  }

  /// How far below 0 the lanes' range must reach. Its lowest value then serves as minus infinity,
  /// or in a local alignment as the floor, so saturating arithmetic supplies either for nothing.
  std::int64_t depth() const {
    if (local()) return 0;
    const auto [open, extend] = options_->scoring.gaps();
    std::int64_t worst = open + rows_ * extend;
    if (options_->band) {
      worst =
          open + std::min(band_, rows_ + columns_) * extend - options_->scoring.lowest() * rows_;
    } else if (anchored()) {
      worst += open + columns_ * extend;
    }
    return worst + open + extend + 1;
  }

 private:
  const Options* options_ = nullptr;
  std::int64_t rows_ = 0;
  std::int64_t columns_ = 0;
  std::int64_t diagonal_ = 0;
  std::int64_t band_ = 0;
};

}  // namespace weft::sw
