// The Smith-Waterman recurrence for one vector of cells, in lanes of 8, 16 or 32 bits.
// reference.cpp defines H, E and F.
#if defined(WEFT_SW_CELLS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_SW_CELLS_INL
#undef WEFT_SW_CELLS_INL
#else
#define WEFT_SW_CELLS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstdint>
#include <limits>

#include <weft/kernels/smith_waterman/traceback.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::sw::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// A lane holds kFloor + Grid::depth() + score. Sums saturate at kFloor, and a lane that reaches
/// kCeiling has overflowed. Vectors have no saturating 32-bit addition, so in 32 bits kFloor is
/// only half of the type's minimum, which leaves room below it.
template <class T>
struct Cells {
  using D = hn::ScalableTag<T>;
  using V = hn::Vec<D>;

  static constexpr std::size_t kLanes = hn::MaxLanes(D());
  static constexpr T kCeiling = std::numeric_limits<T>::max();
  static constexpr T kFloor = std::numeric_limits<T>::min() / (sizeof(T) == 4 ? 2 : 1);
  static constexpr std::size_t kPlaneBytes = (kLanes + 7) / 8;
  static constexpr std::size_t kDecisionBytes = kPlanes * kPlaneBytes;
  /// Before AVX-512, only the top bits of bytes can be gathered quickly. So each byte of a 16-bit
  /// lane gives its bit to another plane.
  static constexpr bool kInterleavesPlanes = sizeof(T) == 2 && sizeof(V) <= 32;

  /// Whether the scores on the grid's borders fit in these lanes. Inner cells may still overflow.
  static bool can_start(const Grid& grid) {
    return kFloor + grid.depth() + grid.origin() < kCeiling;
  }

  /// Converts between scores and lane values.
  struct Scale {
    int zero = kFloor;

    Scale() = default;
    explicit Scale(const Grid& grid) : zero(static_cast<int>(kFloor + grid.depth())) {}
    T value(int score) const { return static_cast<T>(std::max<int>(zero + score, kFloor)); }
    int score(T value) const { return value - zero; }
  };

  HWY_INLINE static V all(std::int64_t value) { return hn::Set(D(), static_cast<T>(value)); }

  HWY_INLINE static V plus(V a, V b) {
    if constexpr (sizeof(T) == 4) {
      return hn::Max(hn::Add(a, b), all(kFloor));
    } else {
      return hn::SaturatedAdd(a, b);
    }
  }

  /// For gap scores only. In 32 bits they may dip below the floor, by at most one gap's cost.
  HWY_INLINE static V minus(V a, V b) {
    if constexpr (sizeof(T) == 4) {
      return hn::Sub(a, b);
    } else {
      return hn::SaturatedSub(a, b);
    }
  }

  using Decisions = LaneDecisions<kPlaneBytes, kInterleavesPlanes>;

  /// Stores a cell's planes, which must come in their order.
  struct PlaneWriter {
    std::uint8_t* planes;
    V waiting = hn::Zero(D());  ///< the first of two interleaved planes

    HWY_INLINE void put(Plane plane, hn::Mask<D> mask) {
      if constexpr (!kInterleavesPlanes) {
        hn::StoreMaskBits(D(), mask, planes + plane * kPlaneBytes);
      } else if (plane % 2 == 0) {
        waiting = hn::VecFromMask(D(), mask);
      } else {
        const hn::Repartition<std::int8_t, D> bytes;
        const auto both = hn::OddEven(hn::BitCast(bytes, hn::VecFromMask(D(), mask)),
                                      hn::BitCast(bytes, waiting));
        hn::StoreMaskBits(bytes, hn::MaskFromVec(both), planes + (plane - 1) * kPlaneBytes);
      }
      HWY_FENCE;  // or GCC packs a cell's stores into one vector, which is slower
    }
  };

  V open;    ///< the cost of a gap's first symbol
  V extend;  ///< the cost of each further symbol

  HWY_INLINE static Cells costing(GapCosts gaps) { return {all(gaps.of(1)), all(gaps.extend)}; }

  /// Returns H, and advances E by a column and F by a row. With kTrace it records the traceback
  /// decisions.
  template <bool kTrace = false>
  HWY_INLINE V update(V by_match, V& e, V& f, std::uint8_t* decisions = nullptr) const {
    return update<kTrace>(*this, by_match, e, f, decisions);
  }

  /// The same, with this object's costs for deletions only.
  template <bool kTrace>
  HWY_INLINE V update(const Cells& insertions, V by_match, V& e, V& f,
                      std::uint8_t* decisions) const {
    // F comes last, since it alone depends on the row above.
    const V h = hn::Max(hn::Max(by_match, e), f);
    PlaneWriter planes{decisions};
    if constexpr (kTrace) {
      planes.put(kByGap, hn::Gt(h, by_match));
      planes.put(kByInsertion, hn::Gt(f, e));
    }
    const auto advance = [&](V& gap, const Cells& costs, Plane goes_on) HWY_ATTR {
      const V opened = minus(h, costs.open);
      const V extended = minus(gap, costs.extend);
      if constexpr (kTrace) planes.put(goes_on, hn::Gt(extended, opened));
      gap = hn::Max(extended, opened);
    };
    advance(e, *this, kDeletionGoesOn);
    advance(f, insertions, kInsertionGoesOn);
    return h;
  }
};

}  // namespace weft::sw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
