#pragma once

#include <concepts>
#include <limits>
#include <type_traits>

namespace weft::segmented {

/// A binary operator on T. It must be associative, and need not be commutative. Its `identity` must
/// leave a value unchanged from either side.
template <class Op, class T>
concept OperatorOn = requires(const Op& op, const T& value) {
  { op(value, value) } -> std::convertible_to<T>;
  { op.identity } -> std::convertible_to<T>;
};

/// Makes an operator from any function and its identity: `Operator{std::multiplies{}, 1.0}`.
template <class Function, class T>
struct Operator {
  Function function;
  T identity;

  constexpr T operator()(const T& a, const T& b) const { return function(a, b); }
};

template <class Function, class T>
Operator(Function, T) -> Operator<Function, T>;

/// Integer sums wrap around, so that the order of additions does not change the result.
template <class T>
struct Sum {
  static constexpr T identity{};

  constexpr T operator()(T a, T b) const {
    if constexpr (std::signed_integral<T>) {
      return static_cast<T>(std::make_unsigned_t<T>(a) + std::make_unsigned_t<T>(b));
    } else {
      return static_cast<T>(a + b);
    }
  }
};

/// Min and Max ignore NaNs.
template <class T>
struct Min {
  using Limits = std::numeric_limits<T>;
  static constexpr T identity = Limits::has_infinity ? Limits::infinity() : Limits::max();

  constexpr T operator()(T a, T b) const { return b < a ? b : a; }
};

template <class T>
struct Max {
  using Limits = std::numeric_limits<T>;
  static constexpr T identity = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();

  constexpr T operator()(T a, T b) const { return b > a ? b : a; }
};

}  // namespace weft::segmented
