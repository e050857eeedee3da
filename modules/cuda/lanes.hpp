// The lane types of cpu/lanes-inl.hpp, for a GPU: a lane is a thread, so a value is one number.
#pragma once

#include <cuda_runtime.h>

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <tuple>
#include <type_traits>

#include <weft/core/lane_rules.hpp>
#include <weft/core/portable.hpp>

#define WEFT_KERNEL_BEGIN(name) \
  namespace name::on_gpu {      \
  using namespace ::weft::lanes::on_gpu;
#define WEFT_KERNEL_END }
#define WEFT_INLINE __device__ __forceinline__
#define WEFT_LAMBDA

namespace weft::lanes::on_gpu {

struct Mask {
  bool raw;

  WEFT_INLINE Mask operator&(Mask other) const { return {raw && other.raw}; }
  WEFT_INLINE Mask operator|(Mask other) const { return {raw || other.raw}; }
  WEFT_INLINE Mask operator!() const { return {!raw}; }
};

template <class T>
struct Lanes {
  using Word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  static constexpr Word kBits = 8 * sizeof(T);

  T raw;

  Lanes() = default;
  WEFT_INLINE Lanes(T scalar) : raw(scalar) {}
  template <std::floating_point Scalar>
    requires std::integral<T>
  WEFT_INLINE Lanes(Scalar /*refused*/) {
    expect_no_truncation<T, Scalar>();
  }

  template <class U>
  WEFT_INLINE Lanes<U> as() const {
    expect_one_width<T, U>();
    return std::bit_cast<U>(raw);
  }

  WEFT_INLINE Lanes operator+(Lanes other) const { return T(Wrapping(raw) + Wrapping(other.raw)); }
  WEFT_INLINE Lanes operator-(Lanes other) const { return T(Wrapping(raw) - Wrapping(other.raw)); }
  WEFT_INLINE Lanes operator*(Lanes other) const { return T(Wrapping(raw) * Wrapping(other.raw)); }
  WEFT_INLINE Lanes operator/(Lanes other) const { return raw / other.raw; }
  WEFT_INLINE Lanes operator&(Lanes other) const { return std::bit_cast<T>(word() & other.word()); }
  WEFT_INLINE Lanes operator|(Lanes other) const { return std::bit_cast<T>(word() | other.word()); }
  WEFT_INLINE Lanes operator^(Lanes other) const { return std::bit_cast<T>(word() ^ other.word()); }
  WEFT_INLINE Lanes operator-() const { return T(-Wrapping(raw)); }

  WEFT_INLINE Lanes operator<<(int bits) const { return *this << Lanes(T(bits)); }
  WEFT_INLINE Lanes operator>>(int bits) const { return *this >> Lanes(T(bits)); }
  WEFT_INLINE Lanes operator<<(Lanes bits) const {
    return bits.word() < kBits ? raw << bits.raw : T{0};
  }
  WEFT_INLINE Lanes operator>>(Lanes bits) const {
    return bits.word() < kBits ? raw >> bits.raw : raw >> (kBits - 1) >> 1;
  }

  WEFT_INLINE Mask operator==(Lanes other) const { return {raw == other.raw}; }
  WEFT_INLINE Mask operator!=(Lanes other) const { return {raw != other.raw}; }
  WEFT_INLINE Mask operator<(Lanes other) const { return {raw < other.raw}; }
  WEFT_INLINE Mask operator>(Lanes other) const { return {raw > other.raw}; }
  WEFT_INLINE Mask operator<=(Lanes other) const { return {raw <= other.raw}; }
  WEFT_INLINE Mask operator>=(Lanes other) const { return {raw >= other.raw}; }

 private:
  /// Integer arithmetic is done unsigned, so that signed lanes wrap as they do on the CPU.
  using Wrapping = typename std::conditional_t<std::integral<T>, std::make_unsigned<T>,
                                               std::type_identity<T>>::type;

  WEFT_INLINE Word word() const { return std::bit_cast<Word>(raw); }
};

using U32 = Lanes<std::uint32_t>;
using I32 = Lanes<std::int32_t>;
using F32 = Lanes<float>;
using U64 = Lanes<std::uint64_t>;
using I64 = Lanes<std::int64_t>;
using F64 = Lanes<double>;
using Mask32 = Mask;
using Mask64 = Mask;

template <class T>
WEFT_INLINE Lanes<T> select(Mask mask, Lanes<T> yes, std::type_identity_t<Lanes<T>> no) {
  return mask.raw ? yes : no;
}

template <class T>
WEFT_INLINE Lanes<T> min(Lanes<T> a, std::type_identity_t<Lanes<T>> b) {
  return select(b < a, b, a);
}

template <class T>
WEFT_INLINE Lanes<T> max(Lanes<T> a, std::type_identity_t<Lanes<T>> b) {
  return select(a < b, b, a);
}

template <class T>
WEFT_INLINE Lanes<T> abs(Lanes<T> value) {
  if constexpr (std::floating_point<T>) {
    return std::fabs(value.raw);
  } else {
    return select(value <= T{0}, -value, value);
  }
}

template <std::floating_point T>
WEFT_INLINE Lanes<T> sqrt(Lanes<T> value) {
  return std::sqrt(value.raw);
}

template <std::floating_point T>
WEFT_INLINE Lanes<T> floor(Lanes<T> value) {
  return std::floor(value.raw);
}

template <class To, class From>
WEFT_INLINE Lanes<To> convert(Lanes<From> value) {
  expect_convertible<To, From>();
  if constexpr (std::floating_point<From>) {
    constexpr auto kMinInteger = static_cast<From>(std::numeric_limits<To>::min());
    if (value.raw >= -kMinInteger) return std::numeric_limits<To>::max();
    if (value.raw < kMinInteger) return std::numeric_limits<To>::min();
    if (std::isnan(value.raw)) return To{0};
  }
  return static_cast<To>(value.raw);
}

WEFT_INLINE I64 short_product(I64 a, I64 b) { return a * b; }

template <std::integral T>
WEFT_INLINE Lanes<std::make_signed_t<T>> highest_bit(Lanes<T> value) {
  return significant_bits(static_cast<std::make_unsigned_t<T>>(value.raw)) - 1;
}

WEFT_INLINE I64 highest_bit(U64 value) { return highest_bit<std::uint64_t>(value); }

template <class T, std::integral Index>
WEFT_INLINE Lanes<T> gather(const T* values, Lanes<Index> index, Mask live) {
  return values[live.raw ? index.raw : 0];
}

template <class Record, class T, std::integral Index>
WEFT_INLINE Lanes<T> gather(const Record* records, T Record::* field, Lanes<Index> index,
                            Mask live) {
  return records[live.raw ? index.raw : 0].*field;
}

/// A GPU loads only aligned words, so both 8-byte words that overlap these bytes must be readable.
WEFT_INLINE U64 gather_bytes(const std::uint8_t* bytes, I64 offset, Mask live) {
  const std::uint8_t* const first = bytes + (live.raw ? offset.raw : 0);
  const auto skew = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(first) % 8);
  const auto* const words = reinterpret_cast<const std::uint64_t*>(first - skew);
  return words[0] >> 8 * skew | words[1] << 1 << (63 - 8 * skew);
}

template <class T, class Function>
WEFT_INLINE auto per_lane(Lanes<T> value, Function function) {
  return Lanes<decltype(function(value.raw))>(function(value.raw));
}

template <class Function, class... T>
WEFT_INLINE void for_each(Mask live, Function function, Lanes<T>... values) {
  if (live.raw) function(values.raw...);
}

/// Does nothing: a GPU hides memory latency by running other warps.
__host__ WEFT_INLINE void prefetch(const void* /*address*/) {}

}  // namespace weft::lanes::on_gpu
