// The lane types that write-once kernels compute with. A value holds one number for each item in
// the vector; it reads like a scalar, except that a branch is a `select`. All the values of one
// kernel have the same size, 32 or 64 bits, and so the same number of lanes.
#if defined(WEFT_CPU_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_CPU_LANES_INL
#undef WEFT_CPU_LANES_INL
#else
#define WEFT_CPU_LANES_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <array>
#include <concepts>
#include <cstdint>
#include <limits>
#include <tuple>
#include <type_traits>

#include <weft/core/lane_rules.hpp>
#include <weft/strategies/compaction/lane_set.hpp>

// These two macros enclose a kernel's code, which is compiled once for each SIMD target.
#define WEFT_KERNEL_BEGIN(name)   \
  HWY_BEFORE_NAMESPACE();         \
  namespace name::HWY_NAMESPACE { \
  using namespace ::weft::lanes::HWY_NAMESPACE;
#define WEFT_KERNEL_END \
  }                     \
  HWY_AFTER_NAMESPACE();

HWY_BEFORE_NAMESPACE();
namespace weft::lanes::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Lanes and masks that are initialised with `{}` must be zero. That is automatic where Highway's
/// types are trivial, but on NEON they have a constructor that leaves them uninitialised.
template <class Raw>
concept NeedsZeroing = !std::is_trivially_default_constructible_v<Raw>;

/// A truth value for each lane. `Word` is the unsigned type of the lanes' size.
template <class Word>
struct Mask {
  using Tag = hn::ScalableTag<Word>;
  hn::Mask<Tag> raw;

  Mask() = default;
  HWY_INLINE Mask()
    requires NeedsZeroing<hn::Mask<Tag>>
      : raw(hn::FirstN(Tag(), 0)) {}
  HWY_INLINE Mask(hn::Mask<Tag> mask) : raw(mask) {}

  HWY_INLINE static Mask from_bits(LaneMask bits) {
    return {hn::LoadMaskBits(Tag(), reinterpret_cast<const std::uint8_t*>(&bits))};
  }
  HWY_INLINE LaneMask bits() const {
    LaneMask result = 0;
    hn::StoreMaskBits(Tag(), raw, reinterpret_cast<std::uint8_t*>(&result));
    return result;
  }
  HWY_INLINE Mask operator&(Mask other) const { return {hn::And(raw, other.raw)}; }
  HWY_INLINE Mask operator|(Mask other) const { return {hn::Or(raw, other.raw)}; }
  HWY_INLINE Mask operator!() const { return {hn::Not(raw)}; }
};

template <class T>
struct Lanes {
  using Tag = hn::ScalableTag<T>;
  using Word = hwy::MakeUnsigned<T>;
  using Truth = Mask<Word>;
  static constexpr std::size_t kCount = hn::MaxLanes(Tag());
  static constexpr Word kBits = 8 * sizeof(T);

  hn::Vec<Tag> raw;

  Lanes() = default;
  HWY_INLINE Lanes()
    requires NeedsZeroing<hn::Vec<Tag>>
      : raw(hn::Zero(Tag())) {}
  HWY_INLINE Lanes(T scalar) : raw(hn::Set(Tag(), scalar)) {}
  template <std::floating_point Scalar>
    requires std::integral<T>
  HWY_INLINE Lanes(Scalar /*refused*/) {
    expect_no_truncation<T, Scalar>();
  }
  HWY_INLINE Lanes(hn::Vec<Tag> vector) : raw(vector) {}

  /// Reinterprets the bits as another type of the same size.
  template <class U>
  HWY_INLINE Lanes<U> as() const {
    expect_one_width<T, U>();
    return hn::BitCast(hn::ScalableTag<U>(), raw);
  }
  HWY_INLINE std::array<T, kCount> scalars() const {
    std::array<T, kCount> result;
    hn::StoreU(raw, Tag(), result.data());
    return result;
  }

  HWY_INLINE Lanes operator+(Lanes other) const { return hn::Add(raw, other.raw); }
  HWY_INLINE Lanes operator-(Lanes other) const { return hn::Sub(raw, other.raw); }
  HWY_INLINE Lanes operator*(Lanes other) const { return hn::Mul(raw, other.raw); }
  HWY_INLINE Lanes operator/(Lanes other) const { return hn::Div(raw, other.raw); }
  HWY_INLINE Lanes operator&(Lanes other) const { return hn::And(raw, other.raw); }
  HWY_INLINE Lanes operator|(Lanes other) const { return hn::Or(raw, other.raw); }
  HWY_INLINE Lanes operator^(Lanes other) const { return hn::Xor(raw, other.raw); }
  HWY_INLINE Lanes operator-() const {
    if constexpr (std::floating_point<T>) {
      return hn::Neg(raw);  // 0 - x would not turn 0 into -0
    } else {
      return Lanes(T{0}) - *this;
    }
  }

  // A count that is negative, or at least the lane's width, shifts every bit out.
  HWY_INLINE Lanes operator<<(int bits) const {
    return static_cast<Word>(bits) < kBits ? Lanes(hn::ShiftLeftSame(raw, bits)) : Lanes(T{0});
  }
  HWY_INLINE Lanes operator>>(int bits) const {
    return static_cast<Word>(bits) < kBits ? Lanes(hn::ShiftRightSame(raw, bits)) : sign_fill();
  }
  HWY_INLINE Lanes operator<<(Lanes bits) const {
    return if_in_range(bits, hn::Shl(raw, bits.raw), T{0});
  }
  HWY_INLINE Lanes operator>>(Lanes bits) const {
    return if_in_range(bits, hn::Shr(raw, bits.raw), sign_fill());
  }

  HWY_INLINE Truth operator==(Lanes other) const { return truth(hn::Eq(raw, other.raw)); }
  HWY_INLINE Truth operator!=(Lanes other) const { return !(*this == other); }
  HWY_INLINE Truth operator<(Lanes other) const { return truth(hn::Lt(raw, other.raw)); }
  HWY_INLINE Truth operator>(Lanes other) const { return other < *this; }
  HWY_INLINE Truth operator>=(Lanes other) const { return other <= *this; }
  HWY_INLINE Truth operator<=(Lanes other) const {
    if constexpr (std::floating_point<T>) {
      return truth(hn::Le(raw, other.raw));
    } else {
      return !(other < *this);
    }
  }

 private:
  /// What is left when every bit is shifted out to the right.
  HWY_INLINE Lanes sign_fill() const {
    if constexpr (std::is_signed_v<T>) {
      return hn::BroadcastSignBit(raw);
    } else {
      return T{0};
    }
  }

  /// Returns `shifted` where the count `bits` is in range, and `otherwise` elsewhere. In Highway, a
  /// shift by a count out of range depends on the target. AVX2 and AVX-512 need no correction.
  HWY_INLINE static Lanes if_in_range(Lanes bits, Lanes shifted, Lanes otherwise) {
    if constexpr (HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3) return shifted;
    const Lanes excess = bits & static_cast<T>(~(kBits - 1));
    return hn::IfThenElse(hn::Eq(excess.raw, hn::Zero(Tag())), shifted.raw, otherwise.raw);
  }

  HWY_INLINE static Truth truth(hn::Mask<Tag> mask) {
    return {hn::RebindMask(typename Truth::Tag(), mask)};
  }
};

using U32 = Lanes<std::uint32_t>;
using I32 = Lanes<std::int32_t>;
using F32 = Lanes<float>;
using U64 = Lanes<std::uint64_t>;
using I64 = Lanes<std::int64_t>;
using F64 = Lanes<double>;
using Mask32 = Mask<std::uint32_t>;
using Mask64 = Mask<std::uint64_t>;

template <class T>
HWY_INLINE Lanes<T> select(typename Lanes<T>::Truth mask, Lanes<T> yes,
                           std::type_identity_t<Lanes<T>> no) {
  return hn::IfThenElse(hn::RebindMask(typename Lanes<T>::Tag(), mask.raw), yes.raw, no.raw);
}

/// Like std::min, returns `a` if either is NaN, or if both are zeros. In Highway's Min, those cases
/// depend on the target.
template <class T>
HWY_INLINE Lanes<T> min(Lanes<T> a, std::type_identity_t<Lanes<T>> b) {
  if constexpr (std::floating_point<T>) return select(b < a, b, a);
  return hn::Min(a.raw, b.raw);
}

/// Like std::max, returns `a` if either is NaN, or if both are zeros.
template <class T>
HWY_INLINE Lanes<T> max(Lanes<T> a, std::type_identity_t<Lanes<T>> b) {
  if constexpr (std::floating_point<T>) return select(a < b, b, a);
  return hn::Max(a.raw, b.raw);
}

HWY_INLINE I64 short_product(I64 a, I64 b) { return a * b; }

/// Returns the index of the highest set bit, or -1 for 0, by reading the exponent of the value as a
/// float. The two halves of the value are converted separately, since the whole might round up to
/// the next power of two.
template <std::integral T>
HWY_INLINE Lanes<hwy::MakeSigned<T>> highest_bit(Lanes<T> value) {
  using Word = typename Lanes<T>::Word;
  using Float = hwy::MakeFloat<T>;
  constexpr int kHalf = 4 * sizeof(T);
  constexpr int kMantissa = std::numeric_limits<Float>::digits - 1;
  constexpr int kBias = std::numeric_limits<Float>::max_exponent - 1;
  // The last bit of the mantissa is worth 1 in kLowBase, and 2^kHalf in kHighBase.
  constexpr auto kLowBase = static_cast<Float>(Word{1} << kMantissa);
  constexpr Float kHighBase = kLowBase * static_cast<Float>(Word{1} << kHalf);
  const auto added_to = [](Lanes<Float> base, Lanes<Word> half) HWY_ATTR {
    return (base.template as<Word>() | half).template as<Float>();
  };
  const Lanes<Word> bits = value.template as<Word>();
  const Lanes<Float> high = added_to(kHighBase, bits >> kHalf) - kHighBase;
  // Adding 0.5 gives 0 the exponent -1, and changes no other exponent.
  const Lanes<Float> low =
      added_to(kLowBase, bits & ((Word{1} << kHalf) - 1)) - (kLowBase - Float{0.5});
  const Lanes<Float> larger = hn::Max(high.raw, low.raw);
  return (larger.template as<Word>() >> kMantissa).template as<hwy::MakeSigned<T>>() - kBias;
}

/// This overload also takes a scalar.
HWY_INLINE I64 highest_bit(U64 value) { return highest_bit<std::uint64_t>(value); }

/// Calls the scalar `function` on each lane's value, and returns the results as lanes. A kernel
/// reads its input records this way.
template <class T, class Function>
HWY_INLINE auto per_lane(Lanes<T> value, Function function) {
  using Result = Lanes<decltype(function(T{}))>;
  expect_one_width<T, decltype(function(T{}))>();
  const auto scalars = value.scalars();
  std::array<decltype(function(T{})), Result::kCount> results;
  for (std::size_t lane = 0; lane < Result::kCount; ++lane) results[lane] = function(scalars[lane]);
  return Result(hn::LoadU(typename Result::Tag(), results.data()));
}

/// Loads values[index] in the live lanes. The other lanes read values[0], so they may hold any
/// index.
template <class T, std::integral Index>
HWY_INLINE Lanes<T> gather(const T* values, Lanes<Index> index, typename Lanes<T>::Truth live) {
  expect_one_width<T, Index>();
  const Lanes<Index> wanted = select(live, index, 0);
  const auto place = wanted.template as<hwy::MakeSigned<T>>();
  if constexpr (std::same_as<Index, std::uint32_t>) {
    // The instruction would take an index of 2^31 or more as negative.
    if (HWY_UNLIKELY((place < 0).bits() != 0)) {
      return per_lane(wanted, [&](Index i) { return values[i]; });
    }
  }
  return hn::GatherIndex(typename Lanes<T>::Tag(), values, place.raw);
}

/// Loads eight bytes from `bytes + offset`, at any alignment, in each live lane.
HWY_INLINE U64 gather_bytes(const std::uint8_t* bytes, I64 offset, Mask64 live) {
  return hn::GatherOffset(U64::Tag(), reinterpret_cast<const std::uint64_t*>(bytes),
                          select(live, offset, 0).raw);
}

/// Calls the scalar `function` with each live lane's values. A kernel writes its results this way.
template <class Word, class Function, class... T>
HWY_INLINE void for_each(Mask<Word> live, Function function, Lanes<T>... values) {
  expect_one_width<Word, T...>();
  const std::tuple scalars{values.scalars()...};
  for_each_lane(live.bits(), [&](std::size_t lane) {
    std::apply([&](const auto&... value) { function(value[lane]...); }, scalars);
  });
}

HWY_INLINE void prefetch(const void* address) { hwy::Prefetch(static_cast<const char*>(address)); }

}  // namespace weft::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
