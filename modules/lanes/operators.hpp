// C++'s operators on lanes, apart from division: see convert.hpp. Unlike scalars, narrow integers
// are not promoted, and every integer wraps.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <weft/lanes/value.hpp>

namespace weft::lanes {

/// The same bits as lanes of another type of the same size.
template <class To, class T, class B>
constexpr Value<To, B> reinterpret(const Value<T, B>& x) {
  static_assert(sizeof(To) == sizeof(T), "reinterpret needs types of one size: use convert");
  return Value<To, B>::wrapped(B::template reinterpret<Stored<To>>(x.pack));
}

// Masks

template <class X, TruthOperands<X> Y, class M = Common<X, Y>>
constexpr M operator&(const X& a, const Y& b) {
  return M::of(M::BackEnd::bit_and(M(a).pack, M(b).pack));
}
template <class X, TruthOperands<X> Y, class M = Common<X, Y>>
constexpr M operator|(const X& a, const Y& b) {
  return M::of(M::BackEnd::bit_or(M(a).pack, M(b).pack));
}
template <class X, TruthOperands<X> Y, class M = Common<X, Y>>
constexpr M operator^(const X& a, const Y& b) {
  return M::of(M::BackEnd::bit_xor(M(a).pack, M(b).pack));
}
template <Truths M>
constexpr M operator!(const M& a) {
  return a ^ true;
}
template <Truths M>
constexpr M operator~(const M& a) {
  return !a;
}

// Both sides of && and || are always computed.
template <class X, TruthOperands<X> Y>
constexpr auto operator&&(const X& a, const Y& b) {
  return a & b;
}
template <class X, TruthOperands<X> Y>
constexpr auto operator||(const X& a, const Y& b) {
  return a | b;
}
template <class X, TruthOperands<X> Y>
constexpr auto operator!=(const X& a, const Y& b) {
  return a ^ b;
}
template <class X, TruthOperands<X> Y>
constexpr auto operator==(const X& a, const Y& b) {
  return !(a ^ b);
}

// Arithmetic

template <class X, Operands<X> Y, class V = Common<X, Y>>
constexpr V operator+(const X& a, const Y& b) {
  return V::wrapped(V::BackEnd::add(V(a).pack, V(b).pack));
}
template <class X, Operands<X> Y, class V = Common<X, Y>>
constexpr V operator-(const X& a, const Y& b) {
  return V::wrapped(V::BackEnd::subtract(V(a).pack, V(b).pack));
}
template <class X, Operands<X> Y, class V = Common<X, Y>>
constexpr V operator*(const X& a, const Y& b) {
  return V::wrapped(V::BackEnd::multiply(V(a).pack, V(b).pack));
}
template <Numbers V>
constexpr V operator+(const V& a) {
  return a;
}

// Bits

template <class X, Operands<X> Y, class V = Common<X, Y>>
constexpr V operator&(const X& a, const Y& b) {
  expect_integers<V>();
  return V::of(V::BackEnd::bit_and(V(a).pack, V(b).pack));
}
template <class X, Operands<X> Y, class V = Common<X, Y>>
constexpr V operator|(const X& a, const Y& b) {
  expect_integers<V>();
  return V::of(V::BackEnd::bit_or(V(a).pack, V(b).pack));
}
template <class X, Operands<X> Y, class V = Common<X, Y>>
constexpr V operator^(const X& a, const Y& b) {
  expect_integers<V>();
  return V::of(V::BackEnd::bit_xor(V(a).pack, V(b).pack));
}
template <Numbers V>
constexpr V operator~(const V& a) {
  return a ^ -1;
}

template <class T, class B>
constexpr Value<T, B> operator-(const Value<T, B>& a) {
  if constexpr (std::integral<T>) {
    return 0 - a;
  } else {  // 0 - x would not turn 0 into -0
    return reinterpret<T>(reinterpret<WordFor<T>>(a) ^ WordFor<T>{1} << (8 * sizeof(T) - 1));
  }
}

namespace detail {

/// A count of bits in the form that a back end's shifts take for lanes of type V.
template <Numbers V, class Count>
constexpr auto shift_count(const Count& count) {
  expect_integers<V>();
  if constexpr (Scalar<Count>) {
    return static_cast<std::uint64_t>(count) < 64 ? static_cast<int>(count) : 64;
  } else {
    return V(count).pack;
  }
}

}  // namespace detail

template <class X, Operands<X> Y, class V = Common<X, Y>>
constexpr V operator<<(const X& a, const Y& count) {
  return V::wrapped(V::BackEnd::shift_left(V(a).pack, detail::shift_count<V>(count)));
}
template <class X, Operands<X> Y, class V = Common<X, Y>>
constexpr V operator>>(const X& a, const Y& count) {
  return V::of(V::BackEnd::shift_right(V(a).pack, detail::shift_count<V>(count)));
}

// Comparisons

template <class X, Operands<X> Y, class V = Common<X, Y>>
constexpr MaskFor<V> operator==(const X& a, const Y& b) {
  return MaskFor<V>::of(V::BackEnd::equal(V(a).pack, V(b).pack));
}
template <class X, Operands<X> Y, class V = Common<X, Y>>
constexpr MaskFor<V> operator!=(const X& a, const Y& b) {
  return !(a == b);
}
template <class X, Operands<X> Y, class V = Common<X, Y>>
constexpr MaskFor<V> operator<(const X& a, const Y& b) {
  return MaskFor<V>::of(V::BackEnd::less(V(a).pack, V(b).pack));
}
template <class X, Operands<X> Y, class V = Common<X, Y>>
constexpr MaskFor<V> operator<=(const X& a, const Y& b) {
  if constexpr (std::integral<typename V::Number>) {
    return !(b < a);
  } else {
    return MaskFor<V>::of(V::BackEnd::less_or_equal(V(a).pack, V(b).pack));
  }
}
template <class X, Operands<X> Y, class V = Common<X, Y>>
constexpr MaskFor<V> operator>(const X& a, const Y& b) {
  return b < a;
}
template <class X, Operands<X> Y, class V = Common<X, Y>>
constexpr MaskFor<V> operator>=(const X& a, const Y& b) {
  return b <= a;
}
template <Numbers V>
constexpr MaskFor<V> operator!(const V& a) {
  return a == 0;
}

// Assignments

template <class T>
concept NumbersOrTruths = Numbers<T> || Truths<T>;

// clang-format off
template <Numbers V> constexpr V& operator+=(V& a, const auto& b) { return a = a + b; }
template <Numbers V> constexpr V& operator-=(V& a, const auto& b) { return a = a - b; }
template <Numbers V> constexpr V& operator*=(V& a, const auto& b) { return a = a * b; }
template <Numbers V> constexpr V& operator/=(V& a, const auto& b) { return a = a / b; }
template <Numbers V> constexpr V& operator%=(V& a, const auto& b) { return a = a % b; }
template <Numbers V> constexpr V& operator<<=(V& a, const auto& b) { return a = a << b; }
template <Numbers V> constexpr V& operator>>=(V& a, const auto& b) { return a = a >> b; }
template <NumbersOrTruths V> constexpr V& operator&=(V& a, const auto& b) { return a = a & b; }
template <NumbersOrTruths V> constexpr V& operator|=(V& a, const auto& b) { return a = a | b; }
template <NumbersOrTruths V> constexpr V& operator^=(V& a, const auto& b) { return a = a ^ b; }
template <Numbers V> constexpr V& operator++(V& a) { return a += 1; }
template <Numbers V> constexpr V& operator--(V& a) { return a -= 1; }
// clang-format on

template <Numbers V>
constexpr V operator++(V& a, int) {
  const V old = a;
  ++a;
  return old;
}
template <Numbers V>
constexpr V operator--(V& a, int) {
  const V old = a;
  --a;
  return old;
}

}  // namespace weft::lanes
