// The inner loop of `per_vector`: a vector holds consecutive rows of one column.
//
//   H is stored by diagonal, so a cell overwrites the one it came from:   h[columns + row - column]
//   E and the query's profile are stored by row.
//
// F runs down the column, across the lanes. Opening an insertion directly after another never beats
// extending it, so F is a running maximum over cells that do not depend on it, and takes
// log2(lanes) shifts.
#if defined(WEFT_SW_VECTOR_SWEEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_SW_VECTOR_SWEEP_INL
#undef WEFT_SW_VECTOR_SWEEP_INL
#else
#define WEFT_SW_VECTOR_SWEEP_INL
#endif

#include <array>

#include <weft/kernels/smith_waterman/cells-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::sw::HWY_NAMESPACE {

/// Moves whole blocks of 16 bytes up by kBlocks, and fills in from `fill`, all of whose lanes are
/// equal.
template <std::size_t kBlocks, class V>
HWY_INLINE V shift_blocks_up(V vector, V fill) {
  const hn::DFromV<V> d;
  if constexpr (sizeof(V) == 16) {
    return fill;
  } else if constexpr (sizeof(V) == 32) {  // on AMD's cores, much faster than a general shuffle
    return hn::ConcatLowerLower(d, vector, fill);
  } else {
    const hn::Repartition<std::uint32_t, decltype(d)> words;
    constexpr std::uint32_t kWords = 4 * kBlocks;
    const auto source = hn::And(hn::Iota(words, -kWords), hn::Set(words, hn::MaxLanes(words) - 1));
    const auto moved =
        hn::TableLookupLanes(hn::BitCast(words, vector), hn::IndicesFromVec(words, source));
    return hn::BitCast(d,
                       hn::IfThenElse(hn::FirstN(words, kWords), hn::BitCast(words, fill), moved));
  }
}

/// The same by one lane.
template <class V>
HWY_INLINE V shift_up(V vector, V fill) {
  return hn::CombineShiftRightBytes<16 - sizeof(hn::TFromV<V>)>(hn::DFromV<V>(), vector,
                                                                shift_blocks_up<1>(vector, fill));
}

/// Gives each lane the value of the last lane in its block of 16 bytes.
template <class V>
HWY_INLINE V broadcast_last_in_blocks(V vector) {
  const hn::DFromV<V> d;
  const hn::Repartition<std::uint32_t, decltype(d)> words;
  constexpr std::size_t kBytes = sizeof(hn::TFromV<V>);
  constexpr std::uint32_t kLastLane = kBytes == 1   ? 0x0F0F0F0F
                                      : kBytes == 2 ? 0x0F0E0F0E
                                                    : 0x0F0E0D0C;
  return hn::BitCast(d,
                     hn::TableLookupBytes(hn::BitCast(words, vector), hn::Set(words, kLastLane)));
}

template <class V>
HWY_INLINE V broadcast_last(V vector) {
  const hn::DFromV<V> d;
  if constexpr (sizeof(V) == 32) {
    vector = hn::ConcatUpperUpper(d, vector, vector);
  } else if constexpr (sizeof(V) > 32) {
    const hn::Repartition<std::uint32_t, decltype(d)> words;
    const auto last = hn::IndicesFromVec(words, hn::Set(words, hn::MaxLanes(words) - 1));
    vector = hn::BitCast(d, hn::TableLookupLanes(hn::BitCast(words, vector), last));
  }
  return broadcast_last_in_blocks(vector);
}

/// Returns, in each lane, the maximum over that lane and all lower lanes, after subtracting
/// `extend` for each lane of distance. Lane i of each block of `block_ramp` is (i + 1) * extend.
///
/// It works within blocks of 16 bytes first, and then from block to block, because a shuffle that
/// crosses blocks takes up to eight times as long.
template <class T, std::size_t kBy = 1>
HWY_INLINE typename Cells<T>::V spread_gaps(typename Cells<T>::V offered, int extend,
                                            typename Cells<T>::V block_ramp) {
  using C = Cells<T>;
  constexpr std::size_t kBlock = 16 / sizeof(T);
  if constexpr (kBy == C::kLanes) {
    return offered;
  } else {
    typename C::V carried = C::all(C::kFloor);
    if constexpr (kBy < kBlock) {
      carried = hn::CombineShiftRightLanes<kBlock - kBy>(typename C::D(), offered, carried);
      carried = C::minus(carried, C::all(std::int64_t{kBy} * extend));
    } else {
      carried = shift_blocks_up<kBy / kBlock>(broadcast_last_in_blocks(offered), carried);
      carried = C::minus(carried, hn::Add(block_ramp, C::all(std::int64_t{kBy - kBlock} * extend)));
    }
    return spread_gaps<T, 2 * kBy>(hn::Max(offered, carried), extend, block_ramp);
  }
}

/// Consecutive cells of one column. All three arrays have a vector's room past `rows`.
template <class T>
struct ColumnSlice {
  T* h;
  T* e;
  const T* scores;
  std::size_t rows;
  T f;  ///< of the first cell
};

/// The costs of gaps, as `sweep_slice` uses them.
template <class T>
struct SliceCosts {
  using C = Cells<T>;

  C deletions;
  C insertions;
  int extend;                ///< of an insertion
  typename C::V ramp;        ///< lane i is (i + 1) * extend
  typename C::V block_ramp;  ///< the same, starting again in each block of 16 bytes

  explicit SliceCosts(Gaps gaps)
      : deletions(C::costing(gaps.deletion)),
        insertions(C::costing(gaps.insertion)),
        extend(gaps.insertion.extend) {
    HWY_ALIGN std::array<T, C::kLanes> costs;
    for (std::size_t i = 0; i < C::kLanes; ++i) costs[i] = static_cast<T>((i + 1) * extend);
    ramp = hn::LoadU(typename C::D(), costs.data());
    block_ramp = hn::LoadDup128(typename C::D(), costs.data());
  }
};

/// Computes the cells, and returns each lane's best.
template <bool kTrace, class T>
HWY_INLINE typename Cells<T>::V sweep_slice(ColumnSlice<T> slice, SliceCosts<T> costs,
                                            std::uint8_t* decisions) {
  using C = Cells<T>;
  using V = typename C::V;
  const typename C::D d;
  const V floor = C::all(C::kFloor);
  const V across = C::all(std::int64_t{C::kLanes} * costs.extend);
  V carry = C::all(slice.f);
  V best = floor;
  for (std::size_t at = 0; at < slice.rows; at += C::kLanes) {
    const V by_match = C::plus(hn::LoadU(d, slice.h + at), hn::LoadU(d, slice.scores + at));
    V e = hn::LoadU(d, slice.e + at);
    const V from_within = spread_gaps<T>(C::minus(hn::Max(by_match, e), costs.insertions.open),
                                         costs.extend, costs.block_ramp);
    V f = shift_up(hn::Max(from_within, C::minus(carry, costs.ramp)), carry);
    // The next vector waits only for these two operations, and not for a shuffle.
    carry = hn::Max(broadcast_last(from_within), C::minus(carry, across));
    V h = costs.deletions.template update<kTrace>(costs.insertions, by_match, e, f, decisions);
    if constexpr (kTrace) decisions += C::kDecisionBytes;
    if (HWY_UNLIKELY(at + C::kLanes > slice.rows)) {
      const auto inside = hn::FirstN(d, slice.rows - at);
      h = hn::IfThenElse(inside, h, floor);
      e = hn::IfThenElse(inside, e, floor);
    }
    hn::StoreU(h, d, slice.h + at);
    hn::StoreU(e, d, slice.e + at);
    best = hn::Max(best, h);
  }
  return best;
}

}  // namespace weft::sw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
