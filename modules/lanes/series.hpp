// What exponential.hpp and trigonometry.hpp share. Their functions reduce the argument to a small
// interval, and sum a Taylor series there. They use only operations that IEEE 754 defines, and no
// fused multiply-add, so every back end gives the same bits.
#pragma once

#include <cstddef>
#include <limits>
#include <utility>

#include <weft/lanes/convert.hpp>

namespace weft::lanes::detail {

template <class T>
struct Format {
  using Limits = std::numeric_limits<T>;

  static constexpr int kMantissaBits = Limits::digits - 1;
  static constexpr int kBias = Limits::max_exponent - 1;
  static constexpr T kInfinity = Limits::infinity();
  static constexpr T kNan = Limits::quiet_NaN();

  /// Adding this to a number of less than a third of its magnitude rounds that number to an
  /// integer, and leaves the integer in the low bits of the sum.
  static constexpr T kRounder = static_cast<T>(WordFor<T>{3} << (kMantissaBits - 1));

  static constexpr auto pick(auto for_float, auto for_double) {
    if constexpr (sizeof(T) == 4) {
      return for_float;
    } else {
      return for_double;
    }
  }
};

template <class T, class B>
constexpr Value<T, B> nearest_integer(const Value<T, B>& x) {
  return x + Format<T>::kRounder - Format<T>::kRounder;
}

constexpr double factorial(int n) { return n == 0 ? 1 : n * factorial(n - 1); }
constexpr double minus_one_to(int n) { return n % 2 == 0 ? 1 : -1; }

template <auto kCoefficient, int kFirst, int kEnd, Numbers V>
constexpr V every_other_term(const V& square) {
  constexpr auto kOwn = static_cast<V::Number>(kCoefficient(kFirst));
  if constexpr (kFirst + 2 >= kEnd) {
    return kOwn;
  } else {
    return kOwn + square * every_other_term<kCoefficient, kFirst + 2, kEnd>(square);
  }
}

/// The sum of kCoefficient(n) x^n for n below kTerms. The even and the odd terms are summed apart,
/// which halves the chain of dependent operations.
template <auto kCoefficient, int kTerms, Numbers V>
constexpr V series(const V& x) {
  const V square = x * x;
  return every_other_term<kCoefficient, 0, kTerms>(square) +
         x * every_other_term<kCoefficient, 1, kTerms>(square);
}

}  // namespace weft::lanes::detail
