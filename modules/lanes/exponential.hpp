// Exponentials, logarithms, powers and hyperbolic functions: see series.hpp. Infinities, zeros and
// NaN give what the functions of <cmath> give. docs/lanes.md states the errors.
#pragma once

#include <limits>
#include <numbers>

#include <weft/lanes/series.hpp>

namespace weft::lanes {
namespace detail {

/// A number in twice the precision of V: the exact sum of its parts.
template <class V>
struct Extended {
  V high;
  V low;
};

/// The low bits of the high part are zero, so its product with an exponent is exact.
template <class T>
constexpr Extended<T> ln_2() {
  constexpr double kHigh = 0x1.62e42feep-1;
  constexpr double kLow = 0x1.a39ef35793c76p-33;
  constexpr T kShort = Format<T>::pick(0x1.62e4p-1F, kHigh);
  return {kShort, static_cast<T>(kHigh - kShort + kLow)};
}

/// `k` is a whole number in the range of normal exponents.
template <class T, class B>
constexpr Value<T, B> two_to(const Value<T, B>& k) {
  using F = Format<T>;
  return reinterpret<T>(reinterpret<WordFor<T>>(k + (F::kRounder + F::kBias)) << F::kMantissaBits);
}

/// x 2^k, in two steps, since 2^k alone may overflow or be subnormal.
template <Numbers V>
constexpr V scaled(const V& x, const V& k) {
  const V half = nearest_integer(k * 0.5);
  return x * two_to(half) * two_to(k - half);
}

constexpr double exp_coefficient(int n) { return 1 / factorial(n + 2); }

/// e^r - 1, for |r| <= ln(2) / 2.
template <class T, class B>
constexpr Value<T, B> small_expm1(const Value<T, B>& r) {
  return r + r * r * series<exp_coefficient, Format<T>::pick(6, 12)>(r);
}

/// e^x = 2^k (1 + rest).
template <class V>
struct SplitExponential {
  V k;
  V rest;
};

/// `correction` is added to x, and is far smaller than 1.
template <class T, class B>
constexpr SplitExponential<Value<T, B>> split_exp(Value<T, B> x, const auto& correction) {
  constexpr Extended<T> kLn2 = ln_2<T>();
  x = clamp(x, Format<T>::pick(-104, -746), Format<T>::pick(89, 710));  // beyond these: 0, infinity
  const Value<T, B> k = nearest_integer(x * double{std::numbers::log2e});
  return {k, small_expm1((x - k * kLn2.high) - (k * kLn2.low - correction))};
}

/// |x| = 2^exponent (1 + fraction), where 1 + fraction is between sqrt(1/2) and sqrt(2).
template <class V>
struct SplitNumber {
  V exponent;
  V fraction;
};

/// x is positive and normal.
template <class T, class B>
constexpr SplitNumber<Value<T, B>> split_normal(const Value<T, B>& x) {
  using F = Format<T>;
  using Word = WordFor<T>;
  const auto bits_of = [](T number) { return reinterpret<Word>(Value<T, B>(number)); };
  const auto low_end = bits_of(static_cast<T>(std::numbers::sqrt2 / 2));
  const auto shifted = reinterpret<Word>(x) + (bits_of(1) - low_end);
  const auto exponent = reinterpret<T>(shifted >> F::kMantissaBits | bits_of(F::kRounder));
  const auto mantissa = reinterpret<T>((shifted & ((Word{1} << F::kMantissaBits) - 1)) + low_end);
  return {exponent - (F::kRounder + F::kBias), mantissa - 1};
}

/// For x that is zero, negative or not finite, the exponent is the logarithm: infinite or NaN.
template <class T, class B>
constexpr SplitNumber<Value<T, B>> split(const Value<T, B>& x) {
  using F = Format<T>;
  const auto is_tiny = x < F::Limits::min();
  if ((is_tiny | !(x < F::kInfinity)).bits() == 0) return split_normal(x);
  const auto [exponent, fraction] = split_normal(select(is_tiny, x * 0x1p60, x));
  const auto is_regular = (x > 0) & (x < F::kInfinity);
  const auto limit = select(x == 0, -F::kInfinity, select(x < 0, +F::kNan, x));
  return {select(is_regular, select(is_tiny, exponent - 60, exponent), limit),
          select(is_regular, fraction, 0)};
}

constexpr double atanh_coefficient(int n) { return 2.0 / (2 * n + 3); }

/// With s = f / (2 + f), ln(1 + f) = 2 atanh(s) = 2s + s * atanh_tail(s).
template <class T, class B>
constexpr Value<T, B> atanh_tail(const Value<T, B>& s) {
  return s * s * series<atanh_coefficient, Format<T>::pick(4, 11)>(s * s);
}

/// ln(1 + f), for the fraction of a SplitNumber. 2s is taken as f - sf, since f is exact.
template <Numbers V>
constexpr V small_log1p(const V& f) {
  const V s = f / (2 + f);
  return f - s * (f - atanh_tail(s));
}

/// Dekker's product: each factor is cut into halves whose products are exact.
template <class B>
constexpr auto exact_product(const Value<double, B>& a, const Value<double, B>& b) {
  using V = Value<double, B>;
  const auto cut = [](const V& x) {
    const V spread = x * (0x1p27 + 1);
    const V high = spread - (spread - x);
    return Extended<V>{high, x - high};
  };
  const Extended<V> x = cut(a);
  const Extended<V> y = cut(b);
  const V product = a * b;
  return Extended<V>{product,
                     x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
}

/// `large` is zero, or at least as large in magnitude as `small`.
template <Numbers V>
constexpr Extended<V> exact_sum(const V& large, const V& small) {
  const V sum = large + small;
  return {sum, small - (sum - large)};
}

/// x^y, for x >= 0. The error in y ln(x) becomes the relative error of the result, so that product
/// is computed in extended precision.
template <class B>
constexpr Value<double, B> power(const Value<double, B>& x, Value<double, B> y) {
  using V = Value<double, B>;
  constexpr Extended<double> kLn2 = ln_2<double>();
  const auto [exponent, f] = split(x);
  const Extended<V> divisor = exact_sum(V(2), f);
  const V s = f / divisor.high;
  const Extended<V> back = exact_product(s, divisor.high);
  const V rest_of_s = (f - back.high - back.low - s * divisor.low) / divisor.high;
  const V tail = s * atanh_tail(s) + 2 * rest_of_s * (1 + s * s) + exponent * kLn2.low;
  const Extended<V> head = exact_sum(exponent * kLn2.high, 2 * s);
  const Extended<V> logarithm = exact_sum(head.high, head.low + tail);

  y = clamp(y, -0x1p900, 0x1p900);  // a larger one would overflow when it is cut
  const Extended<V> product = exact_product(y, logarithm.high);
  const V correction = select(abs(product.high) < 800, product.low + y * logarithm.low, 0);
  const auto [k, rest] =
      split_exp(select(isfinite(exponent), product.high, y * exponent), correction);
  return scaled(1 + rest, k);
}

}  // namespace detail

template <Numbers V>
constexpr V exp(const V& x) {
  expect_floats<V>();
  const auto [k, rest] = detail::split_exp(x, 0);
  return detail::scaled(1 + rest, k);
}

template <Numbers V>
constexpr V exp2(V x) {
  expect_floats<V>();
  constexpr int kPastRange = detail::Format<typename V::Number>::pick(152, 1077);
  x = clamp(x, -kPastRange, +kPastRange);
  const V k = detail::nearest_integer(x);
  return detail::scaled(1 + detail::small_expm1((x - k) * double{std::numbers::ln2}), k);
}

template <Numbers V>
constexpr V expm1(const V& x) {
  expect_floats<V>();
  const auto [k, rest] = detail::split_exp(max(x, -40), 0);
  const V half = detail::two_to(k - 1);
  return select(k == 0, copysign(rest, x), (half * rest + (half - 0.5)) * 2);
}

template <Numbers V>
constexpr V log(const V& x) {
  expect_floats<V>();
  constexpr auto kLn2 = detail::ln_2<typename V::Number>();
  const auto [exponent, fraction] = detail::split(x);
  return exponent * kLn2.high + (detail::small_log1p(fraction) + exponent * kLn2.low);
}

template <Numbers V>
constexpr V log2(const V& x) {
  expect_floats<V>();
  const auto [exponent, fraction] = detail::split(x);
  return exponent + detail::small_log1p(fraction) * double{std::numbers::log2e};
}

template <Numbers V>
constexpr V log10(const V& x) {
  return log(x) * double{std::numbers::log10e};
}

/// The second term makes up for the rounding of 1 + x.
template <Numbers V>
constexpr V log1p(const V& x) {
  expect_floats<V>();
  const V sum = 1 + x;
  const V logarithm = log(sum);
  return select(sum == 1, x, logarithm + select(isfinite(logarithm), (x - (sum - 1)) / sum, 0));
}

template <class X, Operands<X> Y, class V = Common<X, Y>>
constexpr V pow(const X& base, const Y& exponent) {
  expect_floats<V>();
  using T = V::Number;
  const V x = base;
  const V y = exponent;
  V magnitude;
  if constexpr (std::same_as<T, float>) {
    magnitude = convert<T>(exp(convert<double>(y) * log(convert<double>(abs(x)))));
  } else {
    magnitude = detail::power(abs(x), y);
  }
  magnitude = select((y == 0) | (abs(x) == 1), 1, magnitude);
  const auto is_whole = floor(y) == y;
  const auto is_odd = is_whole & (floor(y * 0.5) != y * 0.5);
  return select((x < 0) & isfinite(x) & !is_whole, +detail::Format<T>::kNan,
                select(is_odd, copysign(magnitude, x), magnitude));
}

/// Far from zero, cosh(x) is half the square of e^(x/2), which overflows later than e^x.
template <Numbers V>
constexpr V cosh(const V& x) {
  const auto is_far = abs(x) > 80;
  const V power = exp(select(is_far, abs(x) * 0.5, abs(x)));
  return select(is_far, power * 0.5 * power, (power + 1 / power) * 0.5);
}

template <Numbers V>
constexpr V sinh(const V& x) {
  const V rest = expm1(abs(x));
  return copysign(select(abs(x) > 80, cosh(x), (rest + rest / (rest + 1)) * 0.5), x);
}

template <Numbers V>
constexpr V tanh(const V& x) {
  const V rest = expm1(min(abs(x), 20) * 2);
  return copysign(rest / (rest + 2), x);
}

}  // namespace weft::lanes
