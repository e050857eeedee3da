// `per_vector` for a local alignment's score and end, in Farrar's striped layout. Each lane holds a
// block of consecutive rows, so the cells of one vector do not depend on each other:
//
//                lane 0   lane 1   lane 2
//     slot 0     row 1    row 4    row 7
//     slot 1     row 2    row 5    row 8
//     slot 2     row 3    row 6    row 9
//
// An insertion may run on from one block into the next. A column is first computed without those.
// They are then found with one step for each lane, and are added to H as the next column loads it.
// They never hold a column's first best cell, so its peak needs no correction.
#if defined(WEFT_SW_STRIPED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_SW_STRIPED_INL
#undef WEFT_SW_STRIPED_INL
#else
#define WEFT_SW_STRIPED_INL
#endif

#include <algorithm>
#include <array>
#include <optional>

#include <weft/kernels/smith_waterman/cells-inl.hpp>
#include <weft/kernels/smith_waterman/pass.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::sw::HWY_NAMESPACE {

template <class T>
class StripedAligner {
  using C = Cells<T>;
  using V = typename C::V;
  static constexpr std::int64_t kLanes = C::kLanes;

 public:
  /// With fewer rows, the steps between columns take longer than the layout saves.
  static bool suits(const Grid& grid, const Options& options) {
    return grid.local() && !options.band && options.output != Output::cigar && grid.origin() == 0 &&
           grid.end_bonus() == 0 && grid.rows() >= 8 * kLanes;
  }

  StripedAligner(const Pass& pass, const Pair& pair)
      : pass_(pass),
        pair_(pair),
        gaps_(pass.options.scoring.gaps_by_kind()),
        slots_((std::ssize(pair.query) + kLanes - 1) / kLanes),
        cells_(slots_ * kLanes),
        h_(pass.scratch.h.of_size<T>(2 * cells_)),
        e_(pass.scratch.e.of_size<T>(cells_)),
        profile_(pass.scratch.query.of_size<T>(pass.options.scoring.symbols() * cells_)) {
    std::fill_n(h_, cells_, C::kFloor);
    std::fill_n(e_, cells_, C::kFloor);
    carried_.fill(C::kFloor);
    above_.fill(C::kFloor);
    write_profile();
  }

  /// Returns the cell where the alignment ends, or nothing if a score overflowed.
  HWY_NOINLINE std::optional<ScoredCell> find_end() {
    ScoredCell end{.score = 0};
    T best = C::kFloor;
    // The best column so far stays in one half of `h_`, and the later ones use the other.
    T* kept = h_;
    T* latest = h_;
    for (std::int64_t column = 1; column <= std::ssize(pair_.target); ++column) {
      T* const next = kept == h_ ? h_ + cells_ : h_;
      const T peak = sweep(profile_ + pair_.target[column - 1] * cells_, latest, next);
      latest = next;
      pass_.counters.useful_lane_steps += pair_.query.size();
      pass_.counters.total_lane_steps += cells_;
      if (peak <= best) continue;
      if (peak == C::kCeiling) return std::nullopt;
      best = peak;
      kept = latest;
      end = {.score = best - C::kFloor, .column = column};
    }
    while (kept[place_of(end.row)] != best) ++end.row;
    if (end.score > 0) ++end.row;
    return end;
  }

 private:
  using PerLane = std::array<T, kLanes>;

  /// Rows are counted from 0.
  std::int64_t place_of(std::int64_t row) const { return row % slots_ * kLanes + row / slots_; }

  /// The rows past the query score 0, so they never raise the best.
  void write_profile() {
    const Scoring& scoring = pass_.options.scoring;
    std::fill_n(profile_, scoring.symbols() * cells_, T{0});
    for (std::int64_t row = 0; const Symbol query : pair_.query) {
      T* const scores = profile_ + place_of(row++);
      for (Symbol symbol = 0; symbol < scoring.symbols(); ++symbol)
        scores[symbol * cells_] = static_cast<T>(scoring(query, symbol));
    }
  }

  /// Computes a column from the one before it, which may be in the same place. Returns its maximum.
  HWY_INLINE T sweep(const T* scores, const T* before, T* column) {
    const typename C::D d;
    const C deletions = C::costing(gaps_.deletion);
    const C insertions = C::costing(gaps_.insertion);
    V diagonal = hn::LoadU(d, above_.data());
    V carried = hn::LoadU(d, carried_.data());
    V f = C::all(C::kFloor);
    V best = f;
    T* const all_e = e_;
    for (std::int64_t at = 0, end = cells_; at < end; at += kLanes) {
      const V by_match = C::plus(diagonal, hn::Load(d, scores + at));
      diagonal = hn::Max(hn::Load(d, before + at), carried);
      carried = C::minus(carried, insertions.extend);
      const V e = hn::Max(C::minus(hn::Load(d, all_e + at), deletions.extend),
                          C::minus(diagonal, deletions.open));
      const V without_f = hn::Max(by_match, e);
      hn::Store(e, d, all_e + at);
      hn::Store(hn::Max(without_f, f), d, column + at);
      f = hn::Max(C::minus(f, insertions.extend), C::minus(without_f, insertions.open));
      best = hn::Max(best, by_match);
    }
    PerLane leaving;
    PerLane peaks;
    hn::StoreU(f, d, leaving.data());
    hn::StoreU(best, d, peaks.data());
    carry_insertions(leaving, column + cells_ - kLanes);
    return std::ranges::max(peaks);
  }

  /// `leaving` is the F that each block's own cells pass down, and `last` is their last H.
  HWY_INLINE void carry_insertions(const PerLane& leaving, const T* last) {
    const int extend = gaps_.insertion.extend;
    const auto to_last_row = static_cast<int>((slots_ - 1) * extend);
    int entering = +C::kFloor;
    for (std::size_t lane = 1; lane < kLanes; ++lane) {
      above_[lane] = static_cast<T>(std::max<int>(last[lane - 1], entering - to_last_row));
      entering = std::max<int>(leaving[lane - 1], entering - to_last_row - extend);
      carried_[lane] = static_cast<T>(entering);
    }
  }

  const Pass& pass_;
  const Pair& pair_;
  const Gaps gaps_;
  const std::int64_t slots_;
  const std::int64_t cells_;
  T* const h_;
  T* const e_;
  T* const profile_;  ///< for each target symbol, its score against each row
  PerLane carried_;   ///< in the latest column, the F that enters each block from those above it
  PerLane above_;     ///< and the H of the row above each block
};

}  // namespace weft::sw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
