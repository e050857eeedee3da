// `per_vector`: one alignment at a time, across the whole vector (see vector_sweep-inl.hpp, and for
// local scores striped-inl.hpp).
//
// A large traceback does not keep its decisions. The first sweep saves H and E at the start of
// every block of columns, and each block is swept again when the walk back enters it. Memory then
// grows as rows * sqrt(columns), and the path is the one that the whole matrix would give.
//
// A long global alignment is first scored within a narrow band. That score then rules out most
// cells of the matrix (see pruning.hpp).
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include <weft/kernels/smith_waterman/pass.hpp>
#include <weft/kernels/smith_waterman/pruning.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "weft/kernels/smith_waterman/per_vector.cpp"
#include <hwy/foreach_target.h>

#include <weft/kernels/smith_waterman/striped-inl.hpp>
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

  /// `grid` may be narrower than the pair's own. `output` replaces that of the options.
  VectorAligner(const Pass& pass, const Pair& pair, const Grid& grid, Output output,
                std::optional<Pruning> pruning = {})
      : costs_(grid.gaps()),
        pass_(pass),
        options_(pass.options),
        output_(output),
        pair_(pair),
        grid_(grid),
        pruning_(pruning),
        scale_(grid_),
        height_(grid_.shape().width),
        row_stride_(grid_.rows() + 1 + kLanes),
        h_(pass.scratch.h.of_size<T>(grid_.columns() + row_stride_)),
        e_(pass.scratch.e.of_size<T>(row_stride_)),
        profile_(pass.scratch.query.of_size<T>(options_.scoring.symbols() * row_stride_)) {
    if (pruning) {
      kept_ = pass.scratch.rows.of_size<Rows>(grid_.columns() + 2);
      kept_[0] = in_band(0);
      kept_[1] = in_band(1);
    }
    write_profile();
    write_first_column();
    if (output == Output::cigar) plan_blocks();
  }

  /// Computes the matrix. Returns nothing if a score overflowed.
  HWY_NOINLINE std::optional<Peaks> fill() {
    Peaks peaks(grid_);
    const bool one_block = block_columns_ >= grid_.columns();
    for (std::int64_t column = 1; column <= grid_.columns(); ++column) {
      if (checkpoints_ != nullptr && (column - 1) % block_columns_ == 0) save(column - 1);
      const V best = decisions_ != nullptr && one_block ? sweep<true>(column, grid_.rows())
                                                        : sweep<false>(column, grid_.rows());
      if (any_above(best, scale_.value(peaks.anywhere.score))) {
        peaks.anywhere = peak_of(best, column);
        if (scale_.value(peaks.anywhere.score) == C::kCeiling) return std::nullopt;
      }
      if (pruning_) prune_after(column);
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
    return peaks;
  }

  void finish(const Peaks& peaks, Alignment& alignment) {
    const auto decisions = [&](auto row, auto column) { return decisions_at(row, column); };
    make_alignment(pair_, options_, peaks, decisions, alignment);
  }

 private:
  /// The rows of a column that are computed. The top border is not among them.
  struct Rows {
    std::int64_t first;
    std::int64_t last;
  };

  T& h(std::int64_t row, std::int64_t column) { return h_[grid_.columns() + row - column]; }

  Rows in_band(std::int64_t column) const {
    return {std::max<std::int64_t>(1, grid_.band_top(column)),
            std::min(grid_.rows(), grid_.band_bottom(column))};
  }
  Rows rows_of(std::int64_t column) const { return pruning_ ? kept_[column] : in_band(column); }
  std::int64_t first_row(std::int64_t column) const { return rows_of(column).first; }
  std::int64_t rows_in(std::int64_t column, std::int64_t last_row) const {
    const auto [first, last] = rows_of(column);
    return std::max<std::int64_t>(0, std::min(last_row, last) + 1 - first);
  }

  /// Chooses the rows of the next column. A row that is pruned at the top of a column stays so, and
  /// so does a diagonal that is pruned at its bottom.
  HWY_INLINE void prune_after(std::int64_t column) {
    const auto keeps = [&](std::int64_t row) {
      return pruning_->keeps(row, column, scale_.score(h(row, column)));
    };
    auto [first, last] = kept_[column];
    if (first == 1 && grid_.in_band(0, column)) first = 0;
    while (first < last && !keeps(first)) ++first;
    while (first < last && !keeps(last)) --last;
    const Rows band = in_band(column + 1);
    kept_[column + 1] = {std::max(first, band.first), std::min(last + 1, band.last)};
  }

  /// A column's first and last cells may have a neighbour on the left that was pruned. Its place
  /// still holds an older cell.
  HWY_INLINE void blank_pruned_neighbours(std::int64_t column) {
    const auto [first, last] = kept_[column];
    if (first > 1 && first == kept_[column - 1].first) h(first, column) = C::kFloor;
    if (last > kept_[column - 1].last) e_[last] = C::kFloor;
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
    const std::int64_t row = first_row(column);
    if (pruning_) blank_pruned_neighbours(column);
    T f = C::kFloor;
    if (row == 1 && grid_.in_band(0, column)) {
      h(0, column) = scale_.value(grid_.top(column));
      f = scale_.value(grid_.top(column) - grid_.gaps().insertion.of(1));
    }
    const std::int64_t rows = rows_in(column, last_row);
    pass_.counters.useful_lane_steps += rows;
    pass_.counters.total_lane_steps += (rows + kLanes - 1) / kLanes * kLanes;
    const T* scores = profile_ + pair_.target[column - 1] * row_stride_;
    return sweep_slice<kTrace, T>(
        {&h(row, column), e_ + row, scores + row, static_cast<std::size_t>(rows), f}, costs_,
        kTrace ? decisions_ + (column - 1 - block_begin_) * column_bytes() : nullptr);
  }

  HWY_INLINE static bool any_above(V values, T bar) {
    return !hn::AllFalse(typename C::D(), hn::Gt(values, C::all(bar)));
  }

  /// Returns a column's maximum score, and its first cell with that score if an alignment's end may
  /// be wanted there. `best` has each lane's maximum.
  HWY_INLINE ScoredCell peak_of(V best, std::int64_t column) {
    const typename C::D d;
    const V peak = broadcast_last(spread_gaps<T>(best, 0, hn::Zero(d)));
    if (output_ == Output::score || options_.mode == Mode::global)
      return {scale_.score(hn::GetLane(peak))};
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

  typename C::Decisions decisions_at(std::int64_t row, std::int64_t column) {
    if (column <= block_begin_) {
      block_begin_ = (column - 1) / block_columns_ * block_columns_;
      restore(block_begin_);
      for (std::int64_t again = block_begin_ + 1; again <= column; ++again) sweep<true>(again, row);
    }
    const auto cell = static_cast<std::size_t>(row - first_row(column));
    return {decisions_ + (column - 1 - block_begin_) * column_bytes() +
                cell / kLanes * C::kDecisionBytes,
            cell % kLanes};
  }

  const SliceCosts<T> costs_;
  const Pass& pass_;
  const Options& options_;
  const Output output_;
  const Pair& pair_;
  const Grid grid_;
  const std::optional<Pruning> pruning_;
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
  Rows* kept_ = nullptr;  ///< for each column, when pruning
};

/// Returns false if the pair needs wider lanes.
template <class T>
bool align_at_width(const Pass& pass, const Pair& pair, Alignment& alignment) {
  Grid grid(pair, pass.options);
  if (StripedAligner<T>::suits(grid, pass.options)) {
    const std::optional<ScoredCell> end = StripedAligner<T>(pass, pair).find_end();
    if (end) set_end(*end, pass.options.output, alignment);
    return end.has_value();
  }
  if (!VectorAligner<T>::can_hold(grid)) return false;
  std::optional<Pruning> pruning;
  if (Pruning::pays(grid, pass.options)) {
    const Grid narrow = grid.between_corners(Pruning::first_margin(grid));
    const std::optional<Peaks> first = VectorAligner<T>(pass, pair, narrow, Output::score).fill();
    if (!first) return false;
    pruning.emplace(grid, pass.options, first->last_row.score);
    grid = grid.between_corners(pruning->margin());
  }
  VectorAligner<T> aligner(pass, pair, grid, pass.options.output, pruning);
  const std::optional<Peaks> peaks = aligner.fill();
  if (peaks) aligner.finish(*peaks, alignment);
  return peaks.has_value();
}

template <class T>
void run_at_width(const Pass& pass, ItemList items) {
  for (const ItemIndex item : items) {
    if (!align_at_width<T>(pass, pass.pairs[item], pass.alignments[item]))
      pass.deferred.push_back(item);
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
