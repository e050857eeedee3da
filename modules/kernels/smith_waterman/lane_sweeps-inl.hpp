// The inner loops of `per_lane`. Lane l of every vector belongs to the l-th running pair:
//
//              lanes ->
//   slot 0   [ H H H H ... ]   and likewise E, and the query's symbols
//   slot 1   [ H H H H ... ]
//     ...                      A column is one walk down the slots. Lanes are at different
//   slot k   [ H H H H ... ]   columns of their targets, and never look at each other.
//
// Without a band, slot k is row k. With one, the slots are the band's rows, and the window slides
// down by one at every column. Rows outside the query are padding that scores 0: above row 1 it
// carries the top border's scores down the diagonals, and below the last row it can never raise the
// best.
#if defined(WEFT_SW_LANE_SWEEPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_SW_LANE_SWEEPS_INL
#undef WEFT_SW_LANE_SWEEPS_INL
#else
#define WEFT_SW_LANE_SWEEPS_INL
#endif

#include <array>

#include <weft/kernels/smith_waterman/lane_scores-inl.hpp>
#include <weft/kernels/smith_waterman/lane_steps-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::sw::HWY_NAMESPACE {

template <class T>
struct Window {
  T* h;
  T* e;
  std::int8_t* query;
  std::size_t slots;

  Window slid(std::size_t by) const {
    const std::size_t offset = by * Cells<T>::kLanes;
    return {h + offset, e + offset, query + offset, slots};
  }
};

/// Each lane's inputs and results for one step. Slots are counted from kFirstSlot, so that a signed
/// byte can number 256 of them.
template <class T>
struct alignas(HWY_MAX_BYTES) LaneRegisters {
  using PerLane = std::array<T, Cells<T>::kLanes>;
  static constexpr T kFirstSlot = Cells<T>::kFloor;
  static constexpr T kNoStep = -1;

  PerLane above;         ///< the H that is diagonally above slot 0, without a band
  PerLane columns_left;  ///< capped at kStepColumns + 1; 0 after a drop-off
  PerLane last_slot;     ///< the slot of the query's last row, in the step's first column
  PerLane best;
  PerLane best_slot;
  PerLane best_step;  ///< the column of this step that raised `best`, if any
  PerLane last_row_best;
  PerLane last_row_step;
  std::array<std::int8_t, kStepColumns * Cells<T>::kLanes> target;  ///< a column at a time
};

/// Computes one step when only local scores are wanted. Several columns share one walk down the
/// slots, which saves loads and stores and gives the core independent dependency chains. With more
/// than two columns, AVX2's sixteen registers spill.
template <class T, class Scorer>
HWY_NOINLINE void sweep_scores(Window<T> window, Scorer scorer, GapCosts gaps,
                               LaneRegisters<T>& lanes) {
  using C = Cells<T>;
  using V = typename C::V;
  constexpr std::size_t kColumns = HWY_TARGET == HWY_AVX2 ? 2 : kMaxColumns;
  const typename C::D d;
  const C cells = C::costing(gaps);
  V best = hn::Load(d, lanes.best.data());
  for (std::size_t first = 0; first < kStepColumns; first += kColumns) {
    typename Scorer::Column column[kColumns];
    V diagonal[kColumns];
    V f[kColumns];
    for (std::size_t c = 0; c < kColumns; ++c) {
      column[c] = scorer.column(&lanes.target[(first + c) * C::kLanes], c);
      diagonal[c] = f[c] = C::all(C::kFloor);
    }
    for (std::size_t at = C::kLanes; at < window.slots * C::kLanes; at += C::kLanes) {
      V h = hn::Load(d, window.h + at);
      V e = hn::Load(d, window.e + at);
      HWY_UNROLL(4)
      for (std::size_t c = 0; c < kColumns; ++c) {
        const V by_match = C::plus(diagonal[c], scorer.score(window.query + at, column[c]));
        diagonal[c] = h;
        h = cells.update(by_match, e, f[c]);
        best = hn::Max(best, by_match);
      }
      hn::Store(h, d, window.h + at);
      hn::Store(e, d, window.e + at);
    }
  }
  hn::Store(best, d, lanes.best.data());
}

template <class T>
struct ColumnPeaks {
  typename Cells<T>::V best, best_slot, last;
};

/// Computes one column, and returns each lane's first best cell and its last cell within the query.
template <bool kTrace, class T, class Scorer>
HWY_INLINE ColumnPeaks<T> sweep_column(Window<T> window, const Scorer& scorer,
                                       typename Scorer::Column column, Cells<T> cells,
                                       typename Cells<T>::V diagonal,
                                       typename Cells<T>::V last_slot, std::uint8_t* decisions) {
  using C = Cells<T>;
  using V = typename C::V;
  const typename C::D d;
  V f = C::all(C::kFloor);
  V slot = C::all(LaneRegisters<T>::kFirstSlot);
  // GCC would keep the fields of a ColumnPeaks in memory.
  V best = f;
  V best_slot = slot;
  V last = f;
  for (std::size_t at = 0; at < window.slots * C::kLanes; at += C::kLanes) {
    const V by_match = C::plus(diagonal, scorer.score(window.query + at, column));
    diagonal = hn::Load(d, window.h + at);
    V e = hn::Load(d, window.e + at);
    const V h = cells.template update<kTrace>(by_match, e, f, decisions);
    hn::Store(h, d, window.h + at);
    hn::Store(e, d, window.e + at);
    if constexpr (kTrace) decisions += C::kDecisionBytes;

    last = hn::IfThenElse(hn::Gt(slot, last_slot), last, h);
    best_slot = hn::IfThenElse(hn::Gt(last, best), slot, best_slot);
    best = hn::Max(best, last);
    slot = hn::Add(slot, C::all(1));
  }
  return {best, best_slot, last};
}

/// Computes one step in any mode, and tracks where alignments may end. With a band, `window` is at
/// its position for the column before the step. Each column's traceback decisions take
/// `decision_stride` bytes.
template <bool kTrace, class T, class Scorer>
HWY_NOINLINE void sweep_ends(Window<T> window, Scorer scorer, const Options& options,
                             LaneRegisters<T>& lanes, std::uint8_t* decisions,
                             std::size_t decision_stride) {
  using C = Cells<T>;
  using V = typename C::V;
  const typename C::D d;
  const auto load = [&](const auto& field) HWY_ATTR { return hn::Load(d, field.data()); };
  const auto assign = [&](auto& field, hn::Mask<decltype(d)> where, V value) HWY_ATTR {
    hn::Store(hn::IfThenElse(where, value, load(field)), d, field.data());
  };
  const C cells = C::costing(options.scoring.gaps());
  const V end_slot = C::all(LaneRegisters<T>::kFirstSlot + static_cast<std::int64_t>(window.slots));
  V last_slot = load(lanes.last_slot);
  for (std::size_t c = 0; c < kStepColumns; ++c) {
    const V step = C::all(static_cast<std::int64_t>(c));
    const V diagonal = options.band ? hn::Load(d, window.h) : load(lanes.above);
    if (options.band) window = window.slid(1);
    const ColumnPeaks<T> peaks = sweep_column<kTrace>(
        window, scorer, scorer.column(&lanes.target[c * C::kLanes], 0), cells, diagonal, last_slot,
        kTrace ? decisions + c * decision_stride : nullptr);

    const auto active = hn::Lt(step, load(lanes.columns_left));
    const auto raised = hn::And(active, hn::Gt(peaks.best, load(lanes.best)));
    assign(lanes.best, raised, peaks.best);
    assign(lanes.best_slot, raised, peaks.best_slot);
    assign(lanes.best_step, raised, step);

    auto counts = hn::And(active, hn::Lt(last_slot, end_slot));
    if (options.mode != Mode::global) {
      counts = hn::And(counts, hn::Gt(peaks.last, load(lanes.last_row_best)));
    }
    assign(lanes.last_row_best, counts, peaks.last);
    assign(lanes.last_row_step, counts, step);

    if (options.drop_off) {
      const V threshold = C::minus(load(lanes.best), C::all(*options.drop_off));
      assign(lanes.columns_left, hn::And(active, hn::Lt(peaks.best, threshold)), hn::Zero(d));
    }
    if (options.band) last_slot = C::minus(last_slot, C::all(1));
  }
}

}  // namespace weft::sw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
