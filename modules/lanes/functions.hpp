// The functions on lanes whose results are exact, or are rounded as IEEE 754 requires.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>

#include <weft/lanes/operators.hpp>

namespace weft::lanes {

/// `yes` in the lanes of the mask, and `no` in the others.
template <Truths M, class X, Operands<X> Y, class V = Common<X, Y>>
constexpr V select(const M& mask, const X& yes, const Y& no) {
  return V::of(V::BackEnd::select(MaskFor<V>(mask).pack, V(yes).pack, V(no).pack));
}

/// Two scalars give lanes of the type of the first. They are combined with the mask's bits, since
/// the compiler can simplify that for constants.
template <Truths M, Scalar T>
constexpr auto select(const M& mask, T yes, Scalar auto no) {
  using V = Value<LaneNumber<T>, typename M::BackEnd>;
  using Words = Value<WordFor<T>, typename M::BackEnd>;
  const auto bits_of = [](const V& x) {
    return Words::of(V::BackEnd::template reinterpret<WordFor<T>>(x.pack));
  };
  const Words bits =
      bits_of(no) ^ ((bits_of(yes) ^ bits_of(no)) & Words::of(MaskFor<V>(mask).pack));
  return V::of(V::BackEnd::template reinterpret<Stored<typename V::Number>>(bits.pack));
}

template <Truths M, class X, TruthOperands<X> Y>
constexpr auto select(const M& mask, const X& yes, const Y& no) {
  return (mask & yes) | (~mask & no);
}

/// Like std::min, returns `a` if either is NaN, or if both are zeros.
template <class X, Operands<X> Y, class V = Common<X, Y>>
constexpr V min(const X& a, const Y& b) {
  return V::of(V::BackEnd::min(V(a).pack, V(b).pack));
}

/// Like std::max, returns `a` if either is NaN, or if both are zeros.
template <class X, Operands<X> Y, class V = Common<X, Y>>
constexpr V max(const X& a, const Y& b) {
  return V::of(V::BackEnd::max(V(a).pack, V(b).pack));
}

template <Numbers V>
constexpr V clamp(const V& x, const auto& low, const auto& high) {
  return min(max(x, low), high);
}

template <class T, class B>
constexpr Value<T, B> abs(const Value<T, B>& x) {
  if constexpr (std::floating_point<T>) {
    return reinterpret<T>(reinterpret<WordFor<T>>(x) & ~WordFor<T>{0} >> 1);
  } else if constexpr (std::is_signed_v<T>) {
    return max(x, -x);
  } else {
    return x;
  }
}

/// Calls a scalar function with the numbers of each lane, and returns its results as lanes.
template <class Function, class B, class... T>
constexpr auto per_lane(Function function, const Value<T, B>&... values) {
  using Result = LaneNumber<decltype(function(T{}...))>;
  std::array<Stored<Result>, B::kLanes> results{};
  for (std::size_t lane = 0; lane < B::kLanes; ++lane) {
    results[lane] = static_cast<Result>(function(static_cast<T>(B::at(values.pack, lane))...));
  }
  return Value<Result, B>::of(B::from_scalars(results));
}

// Floats

template <Numbers V>
constexpr MaskFor<V> isnan(const V& x) {
  return !(x == x);  // NOLINT(misc-redundant-expression)
}

template <Numbers V>
constexpr MaskFor<V> isfinite(const V& x) {
  return abs(x) <= std::numeric_limits<typename V::Number>::max();
}

template <Numbers V>
constexpr MaskFor<V> signbit(const V& x) {
  return reinterpret<std::make_signed_t<WordFor<typename V::Number>>>(x) < 0;
}

template <class X, Operands<X> Y, class V = Common<X, Y>>
constexpr V copysign(const X& magnitude, const Y& sign) {
  expect_floats<V>();
  using Word = WordFor<typename V::Number>;
  const auto sign_bit = reinterpret<Word>(V(sign)) & ~(~Word{0} >> 1);
  return reinterpret<typename V::Number>(reinterpret<Word>(abs(V(magnitude))) | sign_bit);
}

template <Numbers V>
constexpr V sqrt(const V& x) {
  expect_floats<V>();
  return V::of(V::BackEnd::sqrt(x.pack));
}

template <Numbers V>
constexpr V floor(const V& x) {
  expect_floats<V>();
  return V::of(V::BackEnd::floor(x.pack));
}

template <Numbers V>
constexpr V ceil(const V& x) {
  return -floor(-x);
}

template <Numbers V>
constexpr V trunc(const V& x) {
  return copysign(floor(abs(x)), x);
}

/// Halves are rounded away from zero.
template <Numbers V>
constexpr V round(const V& x) {
  const V whole = floor(abs(x));
  return copysign(select(abs(x) - whole >= 0.5, whole + 1, whole), x);
}

// Integers

/// The number of bits that are set.
template <class T, class B>
constexpr Value<T, B> popcount(const Value<T, B>& x) {
  expect_integers<Value<T, B>>();
  using Unsigned = std::make_unsigned_t<T>;
  constexpr std::uint64_t kOnes = ~std::uint64_t{0};
  Value<Unsigned, B> counts = reinterpret<Unsigned>(x);
  counts -= counts >> 1 & kOnes / 3;
  counts = (counts & kOnes / 5) + (counts >> 2 & kOnes / 5);
  counts = (counts + (counts >> 4)) & kOnes / 17;
  for (std::size_t bits = 8; bits < 8 * sizeof(T); bits *= 2) counts += counts >> bits;
  return reinterpret<T>(counts & 127);
}

/// The position of the highest set bit, or -1 for 0.
template <class T, class B>
constexpr auto highest_bit(const Value<T, B>& x) {
  expect_integers<Value<T, B>>();
  auto filled = reinterpret<std::make_unsigned_t<T>>(x);
  for (std::size_t bits = 1; bits < 8 * sizeof(T); bits *= 2) filled |= filled >> bits;
  return reinterpret<std::make_signed_t<T>>(popcount(filled)) - 1;
}

/// The upper 32 bits of the 64-bit product.
template <class B>
constexpr Value<std::uint32_t, B> high_product(const Value<std::uint32_t, B>& a, const auto& b) {
  return Value<std::uint32_t, B>::of(B::high_product(a.pack, Value<std::uint32_t, B>(b).pack));
}

}  // namespace weft::lanes
