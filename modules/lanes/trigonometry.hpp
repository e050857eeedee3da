// The circular functions and their inverses: see series.hpp. docs/lanes.md states the errors.
#pragma once

#include <array>
#include <concepts>
#include <numbers>

#include <weft/lanes/series.hpp>

namespace weft::lanes {

/// Beyond this angle, sin, cos and tan give NaN, since the remainder after whole turns would be
/// inexact.
inline constexpr double kMaxAngle = 0x1p20;

namespace detail {

/// An angle as a number of quarter turns, modulo 4, and a remainder of at most pi / 4.
template <class T, class B>
struct Reduced {
  Value<WordFor<T>, B> quarters;
  Value<T, B> rest;
};

/// Subtracts pi / 2 in parts of 33 bits, whose products with the number of quarter turns are exact.
template <class T, class B>
constexpr Reduced<T, B> reduced(const Value<T, B>& angle) {
  const Value<double, B> x = convert<double>(angle);
  const Value<double, B> rounded = x * (2 / std::numbers::pi) + Format<double>::kRounder;
  const Value<double, B> quarters = rounded - Format<double>::kRounder;
  Value<double, B> rest = x - quarters * 0x1.921fb544p0;
  if constexpr (std::same_as<T, float>) {
    rest -= quarters * 0x1.0b4611a626331p-34;
  } else {
    rest -= quarters * 0x1.0b4611a6p-34;
    rest -= quarters * 0x1.3198a2ep-69;
    rest -= quarters * 0x1.b839a252049c1p-104;
  }
  return {convert<WordFor<T>>(reinterpret<std::uint64_t>(rounded)),
          select(abs(angle) <= double{kMaxAngle}, convert<T>(rest), +Format<T>::kNan)};
}

constexpr double sin_coefficient(int n) { return -minus_one_to(n) / factorial(2 * n + 3); }
constexpr double cos_coefficient(int n) { return minus_one_to(n) / factorial(2 * n + 4); }
constexpr double atan_coefficient(int n) { return -minus_one_to(n) / (2 * n + 3); }

template <class T, class B>
constexpr Value<T, B> small_sin(const Value<T, B>& x) {
  const Value<T, B> square = x * x;
  return x + x * square * series<sin_coefficient, Format<T>::pick(4, 8)>(square);
}

template <class T, class B>
constexpr Value<T, B> small_cos(const Value<T, B>& x) {
  const Value<T, B> square = x * x;
  return 1 - square * (0.5 - square * series<cos_coefficient, Format<T>::pick(3, 7)>(square));
}

template <class T, class B>
constexpr Value<T, B> sine_of(const Reduced<T, B>& angle) {
  const auto magnitude =
      select((angle.quarters & 1) == 0, small_sin(angle.rest), small_cos(angle.rest));
  const auto sign = (angle.quarters & 2) << (8 * sizeof(T) - 2);
  return reinterpret<T>(reinterpret<WordFor<T>>(magnitude) ^ sign);
}

}  // namespace detail

template <Numbers V>
constexpr V sin(const V& x) {
  expect_floats<V>();
  return select(x == 0, x, detail::sine_of(detail::reduced(x)));
}

template <Numbers V>
constexpr V cos(const V& x) {
  expect_floats<V>();
  auto angle = detail::reduced(x);
  ++angle.quarters;
  return detail::sine_of(angle);
}

template <Numbers V>
constexpr V tan(const V& x) {
  expect_floats<V>();
  const auto [quarters, rest] = detail::reduced(x);
  const auto is_even = (quarters & 1) == 0;
  const V sine = detail::small_sin(rest);
  const V cosine = detail::small_cos(rest);
  return select(x == 0, x, select(is_even, sine, -cosine) / select(is_even, cosine, sine));
}

/// Finds the angle within the first eighth of a turn, and then reflects it. Past tan(pi / 8), the
/// series is summed for the angle's distance from pi / 4.
template <class X, Operands<X> Y, class V = Common<X, Y>>
constexpr V atan2(const X& rise, const Y& run) {
  expect_floats<V>();
  constexpr double kPi = std::numbers::pi;
  constexpr int kTerms = detail::Format<typename V::Number>::pick(9, 20);
  const V y = rise;
  const V x = run;
  const auto is_steep = abs(y) > abs(x);
  const V quotient = select(is_steep, abs(x), abs(y)) / select(is_steep, abs(y), abs(x));
  const V slope = select(abs(x) == abs(y), convert<typename V::Number>(y != 0), quotient);
  const auto is_far = slope > std::numbers::sqrt2 - 1;
  const V t = select(is_far, (slope - 1) / (slope + 1), slope);
  V angle = t + t * (t * t * detail::series<detail::atan_coefficient, kTerms>(t * t));
  angle = select(is_far, angle + kPi / 4, angle);
  angle = select(is_steep, kPi / 2 - angle, angle);
  return copysign(select(signbit(x), +kPi - angle, angle), y);
}

template <Numbers V>
constexpr V atan(const V& x) {
  return atan2(x, 1);
}

template <Numbers V>
constexpr V asin(const V& x) {
  return atan2(x, sqrt((1 - x) * (1 + x)));
}

template <Numbers V>
constexpr V acos(const V& x) {
  return atan2(sqrt((1 - x) * (1 + x)), x);
}

}  // namespace weft::lanes
