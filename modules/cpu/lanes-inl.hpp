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
#include <tuple>
#include <type_traits>

#include <weft/strategies/compaction/lane_set.hpp>

// Enclose a kernel's code, which is compiled once for each SIMD target.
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

/// `{}` must give zeros. It does so by itself where Highway's types are trivial, but on NEON they
/// have a constructor that leaves them unset.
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

  hn::Vec<Tag> raw;

  Lanes() = default;
  HWY_INLINE Lanes()
    requires NeedsZeroing<hn::Vec<Tag>>
      : raw(hn::Zero(Tag())) {}
  HWY_INLINE Lanes(T scalar) : raw(hn::Set(Tag(), scalar)) {}
  HWY_INLINE Lanes(hn::Vec<Tag> vector) : raw(vector) {}

  /// The same bits, as another type of this size.
  template <class U>
  HWY_INLINE Lanes<U> as() const {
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
  HWY_INLINE Lanes operator<<(int bits) const { return hn::ShiftLeftSame(raw, bits); }
  HWY_INLINE Lanes operator>>(int bits) const { return hn::ShiftRightSame(raw, bits); }
  HWY_INLINE Lanes operator<<(Lanes bits) const { return hn::Shl(raw, bits.raw); }
  HWY_INLINE Lanes operator>>(Lanes bits) const { return hn::Shr(raw, bits.raw); }
  HWY_INLINE Lanes operator-() const { return Lanes(T{0}) - *this; }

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

template <class T>
HWY_INLINE Lanes<T> min(Lanes<T> a, std::type_identity_t<Lanes<T>> b) {
  return hn::Min(a.raw, b.raw);
}

template <class T>
HWY_INLINE Lanes<T> max(Lanes<T> a, std::type_identity_t<Lanes<T>> b) {
  return hn::Max(a.raw, b.raw);
}

/// The product of two values below 2^32. Vectors have no full 64-bit product before AVX-512.
HWY_INLINE I64 short_product(I64 a, I64 b) {
  return U64(hn::MulEven(a.as<std::uint32_t>().raw, b.as<std::uint32_t>().raw)).as<std::int64_t>();
}

/// The place of the highest set bit of a value from 1 to 2^52 - 1: the exponent of it as a double.
HWY_INLINE I64 highest_bit(U64 value) {
  const F64 two_to_52 = 0x1p52;
  const F64 exact = (value | two_to_52.as<std::uint64_t>()).as<double>() - two_to_52;
  return (exact.as<std::uint64_t>() >> 52).as<std::int64_t>() - 1023;
}

/// values[index] in the live lanes. The others read values[0], so they may hold any index.
template <class T, std::integral Index>
HWY_INLINE Lanes<T> gather(const T* values, Lanes<Index> index, typename Lanes<T>::Truth live) {
  return hn::GatherIndex(typename Lanes<T>::Tag(), values,
                         select(live, index, 0).template as<hwy::MakeSigned<T>>().raw);
}

/// The eight bytes from `offset` on, at any alignment, in the live lanes.
HWY_INLINE U64 gather_bytes(const std::uint8_t* bytes, I64 offset, Mask64 live) {
  return hn::GatherOffset(U64::Tag(), reinterpret_cast<const std::uint64_t*>(bytes),
                          select(live, offset, 0).raw);
}

/// What scalar code gives for each lane's value: the way to read records.
template <class T, class Function>
HWY_INLINE auto per_lane(Lanes<T> value, Function function) {
  using Result = Lanes<decltype(function(T{}))>;
  static_assert(Result::kCount == Lanes<T>::kCount, "the result must be of the lanes' size");
  const auto scalars = value.scalars();
  std::array<decltype(function(T{})), Result::kCount> results;
  for (std::size_t lane = 0; lane < Result::kCount; ++lane) results[lane] = function(scalars[lane]);
  return Result(hn::LoadU(typename Result::Tag(), results.data()));
}

/// Calls scalar code with each live lane's values: the way to write results.
template <class Word, class Function, class... T>
HWY_INLINE void for_each(Mask<Word> live, Function function, Lanes<T>... values) {
  const std::tuple scalars{values.scalars()...};
  for_each_lane(live.bits(), [&](std::size_t lane) {
    std::apply([&](const auto&... value) { function(value[lane]...); }, scalars);
  });
}

HWY_INLINE void prefetch(const void* address) { hwy::Prefetch(static_cast<const char*>(address)); }

}  // namespace weft::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
