// `per_vector`: one alignment at a time, across the whole vector (see vector_sweep-inl.hpp).
//
// A large traceback does not keep its decisions. The first sweep saves H and E at the start of
// every block of columns, and each block is swept again when the walk back enters it. Memory then
// grows as rows * sqrt(columns), and the path is the one that the whole matrix would give.
#include <algorithm>
#include <array>
#include <cmath>

#include <weft/kernels/smith_waterman/pass.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "weft/kernels/smith_waterman/per_vector.cpp"
#include <hwy/foreach_target.h>

#include <weft/kernels/smith_waterman/vector_sweep-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::sw::HWY_NAMESPACE {
namespace {

template <class T>
class VectorAligner {
  using C = Cells<T>;
  using V = typename C::V;
  static constexpr std::int64_t kLanes = C::kLanes;

 public:
  /// The cost of a gap as long as the vector must fit a lane too.
  static bool can_hold(const Grid& grid) {
    return C::can_start(grid) && kLanes * grid.gaps().insertion.extend <= C::kCeiling;
  }

  VectorAligner(const Pass& pass, const Pair& pair)
      : pass_(pass),
        options_(pass.options),
        pair_(pair),
        grid_(pair, options_),
        scale_(grid_),
        height_(grid_.shape().width),
        row_stride_(grid_.rows() + 1 + kLanes),
        h_(pass.scratch.h.of_size<T>(grid_.columns() + row_stride_)),
        e_(pass.scratch.e.of_size<T>(row_stride_)),
        profile_(pass.scratch.query.of_size<T>(options_.scoring.symbols() * row_stride_)) {
    write_profile();
    write_first_column();
    if (options_.output == Output::cigar) plan_blocks();
  }

  /// Returns false if a score overflowed.
  bool align(Alignment& alignment) {
    Peaks peaks(grid_);
    const bool one_block = block_columns_ >= grid_.columns();
    for (std::int64_t column = 1; column <= grid_.columns(); ++column) {
      if (checkpoints_ != nullptr && (column - 1) % block_columns_ == 0) save(column - 1);
      const V best = decisions_ != nullptr && one_block ? sweep<true>(column, grid_.rows())
                                                        : sweep<false>(column, grid_.rows());
      if (any_above(best, scale_.value(peaks.anywhere.score))) {
        peaks.anywhere = peak_of(best, column);
        if (scale_.value(peaks.anywhere.score) == C::kCeiling) return false;
      }
      if (grid_.in_band(grid_.rows(), column)) {
        const int score = scale_.score(h(grid_.rows(), column));
        if (score > peaks.last_row.score || options_.mode == Mode::global) {
          peaks.last_row = {score, grid_.rows(), column};
        }
      }
      if (options_.drop_off &&
          falls_short(best, column, peaks.anywhere.score - *options_.drop_off)) {
        break;
      }
    }
    block_begin_ = one_block ? 0 : grid_.columns();
    const auto decisions = [&](auto row, auto column) { return decisions_at(row, column); };
    make_alignment(pair_, options_, peaks, decisions, alignment);
    return true;
  }

 private:
  T& h(std::int64_t row, std::int64_t column) { return h_[grid_.columns() + row - column]; }

  /// The first row of a column that is inside the band and below the top border.
  std::int64_t first_row(std::int64_t column) const {
    return std::max<std::int64_t>(1, grid_.band_top(column));
  }
  std::int64_t rows_in(std::int64_t column, std::int64_t last_row) const {
    return std::max<std::int64_t>(
        0, std::min(last_row, grid_.band_bottom(column)) + 1 - first_row(column));
  }

  void write_profile() {
    const Scoring& scoring = options_.scoring;
    for (Symbol symbol = 0; symbol < scoring.symbols(); ++symbol) {
      T* scores = profile_ + symbol * row_stride_ + 1;
      HWY_UNROLL(4)
      for (const Symbol query : pair_.query) *scores++ = static_cast<T>(scoring(query, symbol));
      std::fill_n(scores, kLanes, T{0});
    }
  }

  void write_first_column() {
    std::fill_n(&h(0, 0), row_stride_, C::kFloor);
    std::fill_n(e_, row_stride_, C::kFloor);
    h(0, 0) = scale_.value(grid_.origin());
    for (std::int64_t row = first_row(0), end = row + rows_in(0, grid_.rows()); row < end; ++row) {
      h(row, 0) = scale_.value(grid_.left(row));
      e_[row] = scale_.value(grid_.left(row) - grid_.gaps().deletion.of(1));
    }
  }

  template <bool kTrace>
  HWY_INLINE V sweep(std::int64_t column, std::int64_t last_row) {
    const Gaps gaps = grid_.gaps();
    T f = C::kFloor;
    if (grid_.in_band(0, column)) {
      h(0, column) = scale_.value(grid_.top(column));
      f = scale_.value(grid_.top(column) - gaps.insertion.of(1));
    }
    const std::int64_t row = first_row(column);
    const std::int64_t rows = rows_in(column, last_row);
    pass_.counters.useful_lane_steps += rows;
    pass_.counters.total_lane_steps += (rows + kLanes - 1) / kLanes * kLanes;
    const T* scores = profile_ + pair_.target[column - 1] * row_stride_;
    return sweep_slice<kTrace, T>(
        {&h(row, column), e_ + row, scores + row, static_cast<std::size_t>(rows), f}, gaps,
        kTrace ? decisions_ + (column - 1 - block_begin_) * column_bytes() : nullptr);
  }

  HWY_INLINE static bool any_above(V values, T bar) {
    return !hn::AllFalse(typename C::D(), hn::Gt(values, C::all(bar)));
  }

  /// Returns the first cell of a column that has its maximum score. `best` has each lane's maximum.
  HWY_INLINE ScoredCell peak_of(V best, std::int64_t column) {
    const typename C::D d;
    const V peak = broadcast_last(spread_gaps<T>(best, 0, hn::Zero(d)));
    for (std::int64_t row = first_row(column);; row += kLanes) {
      const auto lane = hn::FindFirstTrue(d, hn::Eq(hn::LoadU(d, &h(row, column)), peak));
      if (lane >= 0) return {scale_.score(hn::GetLane(peak)), row + lane, column};
    }
  }

  HWY_INLINE bool falls_short(V best, std::int64_t column, int threshold) {
    if (grid_.in_band(0, column) && grid_.top(column) >= threshold) return false;
    return !any_above(best, scale_.value(threshold - 1));
  }

  std::size_t column_bytes() const { return (height_ + kLanes - 1) / kLanes * C::kDecisionBytes; }

  void plan_blocks() {
    constexpr double kUsualKilobytes = 32 << 10;
    const auto columns = static_cast<double>(grid_.columns());
    const double budget = 1024 * pass_.schedule.value_or(kTraceKilobytes, kUsualKilobytes);
    block_columns_ = grid_.columns();
    if (columns * static_cast<double>(column_bytes()) > budget) {
      // A checkpoint takes 2 * sizeof(T) bytes a row and a column of decisions half a byte; this
      // width makes the two totals equal, and minimises their sum.
      block_columns_ = std::llround(std::sqrt(columns * 4 * sizeof(T)));
      const std::int64_t blocks = grid_.columns() / block_columns_ + 1;
      checkpoints_ = pass_.scratch.checkpoints.of_size<T>(blocks * 2 * height_);
    }
    decisions_ = pass_.scratch.decisions.of_size<std::uint8_t>(block_columns_ * column_bytes() + 8);
  }

  T* checkpoint(std::int64_t column) {
    return checkpoints_ + column / block_columns_ * 2 * height_;
  }

  void save(std::int64_t column) {
    const std::int64_t rows = rows_in(column, grid_.rows());
    std::copy_n(&h(first_row(column), column), rows, checkpoint(column));
    std::copy_n(e_ + first_row(column), rows, checkpoint(column) + height_);
  }

  void restore(std::int64_t column) {
    const std::int64_t row = first_row(column);
    const std::int64_t rows = rows_in(column, grid_.rows());
    h(0, column) = scale_.value(grid_.top(column));
    std::copy_n(checkpoint(column), rows, &h(row, column));
    T* const end = std::copy_n(checkpoint(column) + height_, rows, e_ + row);
    // The band will move down onto these rows.
    std::fill_n(end, std::min(block_columns_, e_ + row_stride_ - end), C::kFloor);
  }

  Decisions decisions_at(std::int64_t row, std::int64_t column) {
    if (column <= block_begin_) {
      block_begin_ = (column - 1) / block_columns_ * block_columns_;
      restore(block_begin_);
      for (std::int64_t again = block_begin_ + 1; again <= column; ++again) sweep<true>(again, row);
    }
    const auto cell = static_cast<std::size_t>(row - first_row(column));
    return {decisions_ + (column - 1 - block_begin_) * column_bytes() +
                cell / kLanes * C::kDecisionBytes,
            C::kPlaneBytes, cell % kLanes};
  }

  const Pass& pass_;
  const Options& options_;
  const Pair& pair_;
  const Grid grid_;
  const typename C::Scale scale_;
  const std::int64_t height_;  ///< the maximum number of cells in a column
  const std::int64_t row_stride_;
  T* const h_;
  T* const e_;
  T* const profile_;  ///< for each target symbol, its score against each row

  std::int64_t block_columns_ = 0;
  std::int64_t block_begin_ = 0;  ///< the column before the block whose decisions are stored
  std::uint8_t* decisions_ = nullptr;
  T* checkpoints_ = nullptr;
};

template <class T>
void run_at_width(const Pass& pass, ItemList items) {
  for (const ItemIndex item : items) {
    const Pair& pair = pass.pairs[item];
    const bool done = VectorAligner<T>::can_hold(Grid(pair, pass.options)) &&
                      VectorAligner<T>(pass, pair).align(pass.alignments[item]);
    if (!done) pass.deferred.push_back(item);
  }
}

}  // namespace

void per_vector(const Pass& pass, ItemList items, int bits) {
  if (bits == 8) return run_at_width<std::int8_t>(pass, items);
  if (bits == 16) return run_at_width<std::int16_t>(pass, items);
  run_at_width<std::int32_t>(pass, items);
}

}  // namespace weft::sw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::sw {
HWY_EXPORT(per_vector);

void run_per_vector(const Pass& pass, ItemList items, int bits) {
  HWY_DYNAMIC_DISPATCH(per_vector)(pass, items, bits);
}
}  // namespace weft::sw
#endif
