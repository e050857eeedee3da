// Sum, Min and Max on vectors. A segment is folded to one vector, which takes no loop if it is
// short. The lanes of kLanes such vectors are then folded together, by halves:
//
//   a a a a   b b b b   c c c c   d d d d   ->   a a c c   b b d d   ->   a b c d
#include <weft/kernels/segmented/segmented.hpp>

#include <tuple>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "weft/kernels/segmented/segmented.cpp"
#include <hwy/foreach_target.h>

#include <weft/cpu/vectors-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::segmented::HWY_NAMESPACE {
namespace {
using namespace vectors::HWY_NAMESPACE;

template <class T, class Op>
struct OnVectors {
  using V = Vector<T>;
  static constexpr Tag<T> kTag{};
  static constexpr std::size_t kWidth = kLanes<T>;

  HWY_INLINE static V identity() { return hn::Set(kTag, Op{}.identity); }

  /// A NaN in `b` is ignored, and `a` never has one.
  HWY_INLINE static V combine(V a, V b) {
    if constexpr (std::same_as<Op, Sum<T>>) return a + b;
    return hn::IfThenElse(std::same_as<Op, Min<T>> ? b < a : b > a, b, a);
  }

  HWY_INLINE static V load_some(const T* from, const FirstLanes<T>& some) {
    if constexpr (std::same_as<Op, Sum<T>>) return some.load(from);
    return combine(identity(), some.pad(some.load(from), identity()));
  }

  /// Four sums hide the latency of an addition.
  HWY_NOINLINE static V fold_long(const T* next, std::size_t count) {
    const T* const end = next + count / kWidth * kWidth;
    std::array sums{load_some(end, FirstLanes<T>(count % kWidth)), identity(), identity(),
                    identity()};
    for (; end - next >= std::ptrdiff_t{4 * kWidth}; next += 4 * kWidth) {
      WEFT_UNROLL
      for (std::size_t i = 0; i < 4; ++i) {
        sums[i] = combine(sums[i], hn::LoadU(kTag, next + i * kWidth));
      }
    }
    for (; next < end; next += kWidth) sums[0] = combine(sums[0], hn::LoadU(kTag, next));
    return combine(combine(sums[0], sums[1]), combine(sums[2], sums[3]));
  }

  HWY_INLINE static V fold(std::span<const T> values, Counters& counters) {
    counters += {0, values.size(), std::max(hwy::RoundUpTo(values.size(), kWidth), kWidth)};
    if (values.size() > std::min<std::size_t>(2 * kWidth, 16))
      return fold_long(values.data(), values.size());
    const std::size_t first = std::min(values.size(), kWidth);
    const V head = load_some(values.data(), FirstLanes<T>(first));
    if constexpr (kWidth == 16) return head;
    return combine(head, load_some(values.data() + first, FirstLanes<T>(values.size() - first)));
  }

  template <std::size_t kBit = kWidth / 2>
  HWY_INLINE static T total_of(V lanes) {
    if constexpr (kBit == 0) {
      return hn::GetLane(lanes);
    } else {
      return total_of<kBit / 2>(combine(lanes, partners<kBit>(lanes)));
    }
  }

  template <std::size_t kBit = kWidth / 2>
  HWY_INLINE static V totals_of(std::array<V, kWidth>& rows) {
    if constexpr (kBit == 0) {
      return rows[0];
    } else {
      WEFT_UNROLL
      for (std::size_t row = 0; row < kBit; ++row) {
        exchange<kBit>(rows[row], rows[row + kBit]);
        rows[row] = combine(rows[row], rows[row + kBit]);
      }
      return totals_of<kBit / 2>(rows);
    }
  }

  static T reduce(std::span<const T> values, Counters& counters) {
    return total_of(fold(values, counters));
  }

  static void reduce_all(const RaggedView<const T>& batch, ItemList items, bool per_lane, T* totals,
                         Counters& counters) {
    const RaggedView<const T> values = batch;
    Counters own;
    for (; per_lane && items.size() >= kWidth; items = items.subspan(kWidth)) {
      std::array<V, kWidth> rows;
      for (std::size_t lane = 0; lane < kWidth; ++lane) rows[lane] = fold(values[items[lane]], own);
      std::array<T, kWidth> results;
      hn::StoreU(totals_of(rows), kTag, results.data());
      for (std::size_t lane = 0; lane < kWidth; ++lane) totals[items[lane]] = results[lane];
    }
    for (const ItemIndex item : items) totals[item] = total_of(fold(values[item], own));
    counters += own;
  }

  /// Each lane takes the value of the one `by` below it, and the lowest take `others`.
  HWY_INLINE static V shifted(V values, std::size_t by, V others) {
    const hn::RebindToUnsigned<Tag<T>> d;
    using Index = hn::TFromD<decltype(d)>;
    const auto sources = hn::Iota(d, Index(kWidth - by)) & hn::Set(d, kWidth - 1);
    return FirstLanes<T>(by).pad(others,
                                 hn::TableLookupLanes(values, hn::IndicesFromVec(kTag, sources)));
  }

  static T scan(std::span<const T> values, T* results, Scan kind, Counters& counters) {
    counters += {0, values.size(), hwy::RoundUpTo(values.size(), kWidth)};
    const hn::RebindToUnsigned<Tag<T>> d;
    const auto last_lane = hn::IndicesFromVec(kTag, hn::Set(d, kWidth - 1));
    V before = identity();
    for (std::size_t at = 0; at < values.size(); at += kWidth) {
      const bool whole = at + kWidth <= values.size();
      const FirstLanes<T> some(values.size() - at);
      V sums =
          whole ? combine(identity(), hn::LoadU(kTag, &values[at])) : load_some(&values[at], some);
      WEFT_UNROLL
      for (std::size_t by = 1; by < kWidth; by *= 2) {
        sums = combine(shifted(sums, by, identity()), sums);
      }
      const V result =
          combine(before, kind == Scan::inclusive ? sums : shifted(sums, 1, identity()));
      whole ? hn::StoreU(result, kTag, results + at) : some.store(result, results + at);
      before = combine(before, hn::TableLookupLanes(sums, last_lane));
    }
    return hn::GetLane(before);
  }
};

template <class T, class... Ops>
constexpr auto loops_of() {
  return std::tuple(std::pair<Ops, Loops<T>>(
      {}, {OnVectors<T, Ops>::reduce_all, OnVectors<T, Ops>::reduce, OnVectors<T, Ops>::scan})...);
}

template <class... T>
constexpr auto kLoops = std::tuple_cat(loops_of<T, Sum<T>, Min<T>, Max<T>>()...);

}  // namespace

const auto& routines() {
  return kLoops<float, double, std::int32_t, std::uint32_t, std::int64_t, std::uint64_t>;
}

}  // namespace weft::segmented::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::segmented {
HWY_EXPORT(routines);

template <class T, class Op>
Loops<T> loops_for() {
  return std::get<std::pair<Op, Loops<T>>>(HWY_DYNAMIC_DISPATCH(routines)()).second;
}

#define WEFT_INSTANTIATE(T, Op) template Loops<T> loops_for<T, Op>();
WEFT_FOR_EACH_VECTORISED(WEFT_INSTANTIATE)

}  // namespace weft::segmented
#endif
