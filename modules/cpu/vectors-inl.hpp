// Helpers for hand-written SIMD kernels, beyond Highway's: loads and stores of the partial vector
// at the end of an array, and the shuffles from which transpositions and sorting networks are made.
// Lanes have 32 or 64 bits.
#if defined(WEFT_CPU_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_CPU_VECTORS_INL
#undef WEFT_CPU_VECTORS_INL
#else
#define WEFT_CPU_VECTORS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#ifndef WEFT_UNROLL
#define WEFT_UNROLL _Pragma("GCC unroll 64")
#endif

HWY_BEFORE_NAMESPACE();
namespace weft::vectors::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::ScalableTag<T>;
template <class T>
using Vector = hn::Vec<Tag<T>>;
template <class T>
inline constexpr std::size_t kLanes = hn::MaxLanes(Tag<T>());

inline constexpr std::size_t kVectorBytes = kLanes<std::uint8_t>;
inline constexpr bool kHasMaskRegisters = HWY_ARCH_X86 && kVectorBytes == 64;
/// On targets with narrower vectors, a masked load also reads the memory of the masked-off lanes.
inline constexpr bool kHasMaskedLoads = HWY_ARCH_X86 && kVectorBytes >= 32;

/// Copies `count` values, where `count` is at most kMaxCount, a power of two. There is no branch to
/// mispredict: a piece that is not wanted is copied between two dummy arrays.
template <std::size_t kMaxCount, class T>
HWY_INLINE void copy_few(const T* from, std::size_t count, T* to) {
  static constexpr std::array<T, kMaxCount> kNothing{};
  std::array<T, kMaxCount> nowhere;
  WEFT_UNROLL
  for (std::size_t piece = kMaxCount; piece > 0; piece /= 2) {
    const std::size_t at = count & ~(2 * piece - 1);
    const std::array<const T*, 2> source{kNothing.data(), from + at};
    const std::array<T*, 2> target{nowhere.data(), to + at};
    std::memcpy(target[(count & piece) != 0], source[(count & piece) != 0], piece * sizeof(T));
  }
}

/// Loads and stores only the first `count` lanes of a vector. The memory beyond them is neither
/// read nor written.
template <class T>
class FirstLanes {
 public:
  HWY_INLINE explicit FirstLanes(std::size_t count)
      : count_(std::min(count, kLanes<T>)), mask_(hn::FirstN(Tag<T>(), count_)) {}

  /// The lanes from `count` on are set to 0.
  HWY_INLINE Vector<T> load(const T* from) const {
    if constexpr (kHasMaskedLoads) return hn::MaskedLoad(mask_, Tag<T>(), from);
    std::array<T, kLanes<T>> values{};
    copy_few<kLanes<T>>(from, count_, values.data());
    return hn::LoadU(Tag<T>(), values.data());
  }

  HWY_INLINE Vector<T> pad(Vector<T> vector, Vector<T> others) const {
    return hn::IfThenElse(mask_, vector, others);
  }

  HWY_INLINE void store(Vector<T> vector, T* to) const {
    if constexpr (kHasMaskedLoads) return hn::BlendedStore(vector, mask_, Tag<T>(), to);
    std::array<T, kLanes<T>> values;
    hn::StoreU(vector, Tag<T>(), values.data());
    copy_few<kLanes<T>>(values.data(), count_, to);
  }

 private:
  std::size_t count_;
  hn::Mask<Tag<T>> mask_;
};

/// Lane i takes the value of lane i ^ kBits.
template <std::size_t kBits, class V>
HWY_INLINE V partners(V vector) {
  constexpr std::size_t kUnits = kBits * sizeof(hn::TFromV<V>) / 4;
  const Tag<std::uint32_t> d;
  auto units = hn::BitCast(d, vector);
  if constexpr (kUnits == 1) {
    units = hn::Shuffle2301(units);
  } else if constexpr (kUnits == 2) {
    units = hn::Shuffle1032(units);
  } else if constexpr (kUnits == 3) {
    units = hn::Shuffle0123(units);
  } else if constexpr (kUnits == 4) {
    units = hn::SwapAdjacentBlocks(units);
  } else {
    const auto sources = hn::Xor(hn::Iota(d, 0), hn::Set(d, kUnits));
    units = hn::TableLookupLanes(units, hn::IndicesFromVec(d, sources));
  }
  return hn::BitCast(hn::DFromV<V>(), units);
}

/// Takes `set` in the lanes whose index has the bit kBit, and `clear` in the others.
template <std::size_t kBit, class V>
HWY_INLINE V blend(V set, V clear) {
  using T = hn::TFromV<V>;
  const Tag<T> d;
  if constexpr (kHasMaskRegisters) {
    const std::uint64_t lanes = ~std::uint64_t{0} / ((1U << kBit) + 1) << kBit;
    const auto* const bits = reinterpret_cast<const std::uint8_t*>(&lanes);
    return hn::IfThenElse(hn::LoadMaskBits(d, bits), set, clear);
  } else if constexpr (kBit == 1) {
    return hn::OddEven(set, clear);
  } else if constexpr (kBit * sizeof(T) == 8) {
    const Tag<double> pairs;
    return hn::BitCast(d, hn::OddEven(hn::BitCast(pairs, set), hn::BitCast(pairs, clear)));
  } else {
    return hn::ConcatUpperLower(d, set, clear);
  }
}

/// Swaps the lanes of `low` whose index has the bit kBit with the lanes of `high` whose index lacks
/// it.
template <std::size_t kBit, class V>
HWY_INLINE void exchange(V& low, V& high) {
  constexpr std::size_t kBytes = kBit * sizeof(hn::TFromV<V>);
  const hn::DFromV<V> d;
  const V a = low;
  const V b = high;
  if constexpr (kBytes == 8) {
    const Tag<std::uint64_t> wide;
    low = hn::BitCast(d, hn::InterleaveLower(wide, hn::BitCast(wide, a), hn::BitCast(wide, b)));
    high = hn::BitCast(d, hn::InterleaveUpper(wide, hn::BitCast(wide, a), hn::BitCast(wide, b)));
  } else if constexpr (2 * kBytes == kVectorBytes) {
    low = hn::ConcatLowerLower(d, b, a);
    high = hn::ConcatUpperUpper(d, b, a);
  } else {
    // With one lane type throughout, the compiler fuses each blend and shuffle into a masked
    // shuffle.
    constexpr std::size_t kUnits = kBytes / 4;
    const auto x = hn::BitCast(Tag<std::uint32_t>(), a);
    const auto y = hn::BitCast(Tag<std::uint32_t>(), b);
    low = hn::BitCast(d, blend<kUnits>(partners<kUnits>(y), x));
    high = hn::BitCast(d, blend<kUnits>(y, partners<kUnits>(x)));
  }
}

/// Transposes each square of kSide vectors by kSide lanes.
template <std::size_t kSide, class V, std::size_t kRows>
HWY_INLINE void transpose(std::array<V, kRows>& rows) {
  if constexpr (kSide == 4 && sizeof(hn::TFromV<V>) == 4) {  // interleaving needs no blends
    const hn::DFromV<V> d;
    WEFT_UNROLL
    for (std::size_t row = 0; row < kRows; row += 4) {
      const V low_even = hn::InterleaveLower(d, rows[row], rows[row + 2]);
      const V high_even = hn::InterleaveUpper(d, rows[row], rows[row + 2]);
      const V low_odd = hn::InterleaveLower(d, rows[row + 1], rows[row + 3]);
      const V high_odd = hn::InterleaveUpper(d, rows[row + 1], rows[row + 3]);
      rows[row] = hn::InterleaveLower(d, low_even, low_odd);
      rows[row + 1] = hn::InterleaveUpper(d, low_even, low_odd);
      rows[row + 2] = hn::InterleaveLower(d, high_even, high_odd);
      rows[row + 3] = hn::InterleaveUpper(d, high_even, high_odd);
    }
  } else if constexpr (kSide > 1) {
    WEFT_UNROLL
    for (std::size_t row = 0; row < kRows; ++row) {
      if ((row & kSide / 2) == 0) exchange<kSide / 2>(rows[row], rows[row + kSide / 2]);
    }
    transpose<kSide / 2>(rows);
  }
}

}  // namespace weft::vectors::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
