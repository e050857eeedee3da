// Mathematical functions and record gathers for write-once kernels, in addition to lanes-inl.hpp.
// Each function rounds exactly as the scalar function of the same name does.
#if defined(WEFT_CPU_LANE_MATH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_CPU_LANE_MATH_INL
#undef WEFT_CPU_LANE_MATH_INL
#else
#define WEFT_CPU_LANE_MATH_INL
#endif

#include <concepts>
#include <cstdint>
#include <limits>

#include <weft/cpu/lanes-inl.hpp>

// Marks a kernel's functions that work on lanes, which a GPU build must declare as device code.
#define WEFT_INLINE inline

// Goes after the parameters of a lambda that works on lanes, because a lambda does not inherit the
// SIMD target of the function around it.
#define WEFT_LAMBDA HWY_ATTR

HWY_BEFORE_NAMESPACE();
namespace weft::lanes::HWY_NAMESPACE {

template <class T>
HWY_INLINE Lanes<T> abs(Lanes<T> value) {
  if constexpr (std::unsigned_integral<T>) {
    return value;
  } else {
    return hn::Abs(value.raw);
  }
}

template <std::floating_point T>
HWY_INLINE Lanes<T> sqrt(Lanes<T> value) {
  return hn::Sqrt(value.raw);
}

template <std::floating_point T>
HWY_INLINE Lanes<T> floor(Lanes<T> value) {
  return hn::Floor(value.raw);
}

/// A `static_cast` between an integer and the floating type of its size. A float beyond the
/// integer's range gives the nearest end of that range, and NaN gives 0.
template <class To, class From>
HWY_INLINE Lanes<To> convert(Lanes<From> value) {
  expect_convertible<To, From>();
  if constexpr (std::floating_point<From>) {
    value = hn::IfThenZeroElse(hn::IsNaN(value.raw), value.raw);
  }
  return hn::ConvertTo(typename Lanes<To>::Tag(), value.raw);
}

/// Loads records[index].*field in the live lanes. The other lanes read records[0].
template <class Record, class T, std::integral Index>
HWY_INLINE Lanes<T> gather(const Record* records, T Record::* field, Lanes<Index> index,
                           typename Lanes<T>::Truth live) {
  static_assert(sizeof(Record) % sizeof(T) == 0);
  constexpr std::size_t kStride = sizeof(Record) / sizeof(T);
  if constexpr (sizeof(Index) == sizeof(std::uint32_t)) {
    // In 8 GiB of records or more, the index times the stride may not fit in a lane.
    constexpr std::uint32_t kMaxIndex = std::numeric_limits<std::int32_t>::max() / kStride;
    if (HWY_UNLIKELY((live & (index.template as<std::uint32_t>() > kMaxIndex)).bits() != 0)) {
      return per_lane(select(live, index, 0), [&](Index i) { return records[i].*field; });
    }
  }
  // Multiplies by the stride with shifts and adds, because a 64-bit vector multiply is slow.
  Lanes<Index> place = Index{0};
  for (int bit = 0; kStride >> bit != 0; ++bit) {
    if ((kStride >> bit & 1) != 0) place = place + (index << bit);
  }
  return gather(&(records->*field), place.template as<hwy::MakeSigned<Index>>(), live);
}

}  // namespace weft::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
