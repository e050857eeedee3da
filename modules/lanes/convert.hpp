// Conversions between lanes of any two types, and the integer division that is built on them. A
// back end converts only between floats, between integers, and between floats and signed 32-bit
// integers.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <weft/lanes/functions.hpp>

namespace weft::lanes {

template <class To, class From, class B>
constexpr Value<To, B> convert(const Value<From, B>& x);

namespace detail {

template <class To, class From, class B>
constexpr Value<To, B> converted_by_back_end(const Value<From, B>& x) {
  return Value<To, B>::wrapped(B::template convert<Stored<To>>(x.pack));
}

/// The halves of a wide integer convert exactly, so only their sum is rounded.
template <class To, class From, class B>
constexpr Value<To, B> integer_to_float(const Value<From, B>& x) {
  if constexpr (sizeof(From) < 4 || std::same_as<From, std::int32_t>) {
    return converted_by_back_end<To>(convert<std::int32_t>(x));
  } else if constexpr (sizeof(From) == 4) {
    return convert<To>(convert<std::int32_t>(x >> 16)) * 0x1p16 +
           convert<To>(convert<std::int32_t>(x & 0xFFFF));
  } else if constexpr (std::same_as<To, double>) {
    using High = std::conditional_t<std::is_signed_v<From>, std::int32_t, std::uint32_t>;
    return convert<To>(convert<High>(x >> 32)) * 0x1p32 + convert<To>(convert<std::uint32_t>(x));
  } else {
    return per_lane([](From number) { return static_cast<To>(number); }, x);
  }
}

template <class To, class From, class B>
constexpr Value<To, B> float_to_integer(const Value<From, B>& x) {
  using Limits = std::numeric_limits<To>;
  constexpr From kPastMax = static_cast<From>(Limits::max() / 2 + 1) * 2;  // NOLINT(*-division)
  const auto too_large = x >= kPastMax;
  const Value<From, B> in_range = select(too_large | isnan(x), 0, max(x, Limits::min()));
  Value<To, B> result;
  if constexpr (sizeof(To) == 8) {
    result = per_lane([](From number) { return static_cast<To>(number); }, in_range);
  } else if constexpr (std::same_as<To, std::uint32_t>) {
    const auto centred = floor(convert<double>(in_range)) - 0x1p31;
    result = reinterpret<To>(converted_by_back_end<std::int32_t>(centred)) ^ 1U << 31;
  } else {
    result = convert<To>(converted_by_back_end<std::int32_t>(in_range));
  }
  return select(too_large, Limits::max(), result);
}

/// Rounds toward zero. Division by zero gives zero, and the minimum over -1 gives the minimum.
template <class T, class B>
constexpr Value<T, B> quotient(const Value<T, B>& a, const Value<T, B>& b) {
  if constexpr (sizeof(T) == 8) {
    const auto divide = [](T above, T below) -> T {
      if (std::is_signed_v<T> && below == T(-1)) return OneLane::subtract(T{0}, above);
      return below == 0 ? 0 : above / below;
    };
    return per_lane(divide, a, b);
  } else {
    // The quotient of two 32-bit integers is never so near an integer that a double rounds to it.
    // Adding 1.5 * 2^52 leaves that integer in the low bits.
    const Value<double, B> whole = trunc(convert<double>(a) / convert<double>(b));
    return select(b == 0, 0, convert<T>(reinterpret<std::uint64_t>(whole + 0x1.8p52)));
  }
}

}  // namespace detail

/// As static_cast, except that a float beyond an integer's range gives the nearest end of that
/// range, and NaN gives 0.
template <class To, class From, class B>
constexpr Value<To, B> convert(const Value<From, B>& x) {
  static_assert(std::same_as<To, LaneNumber<To>>,
                "convert takes float, double, or an integer type such as std::uint32_t");
  if constexpr (std::same_as<To, From>) {
    return x;
  } else if constexpr (std::integral<To> == std::integral<From>) {
    return detail::converted_by_back_end<To>(x);
  } else if constexpr (std::integral<From>) {
    return detail::integer_to_float<To>(x);
  } else {
    return detail::float_to_integer<To>(x);
  }
}

/// 1 in the lanes of the mask, and 0 in the others.
template <class To, class Word, class B>
constexpr Value<To, B> convert(const Mask<Word, B>& mask) {
  using Result = Value<To, B>;
  if constexpr (std::integral<To>) {
    return Result::of(B::template reinterpret<Stored<To>>(
        B::shift_right(MaskFor<Result>(mask).pack, int{8 * sizeof(Stored<To>) - 1})));
  } else {
    return select(mask, Result(1), 0);
  }
}

template <class X, Operands<X> Y, class V = Common<X, Y>>
constexpr V operator/(const X& a, const Y& b) {
  if constexpr (std::integral<typename V::Number>) {
    return detail::quotient(V(a), V(b));
  } else {
    return V::of(V::BackEnd::divide(V(a).pack, V(b).pack));
  }
}

/// Has the sign of `a`. Modulo zero, it is `a`.
template <class X, Operands<X> Y, class V = Common<X, Y>>
constexpr V operator%(const X& a, const Y& b) {
  expect_integers<V>();
  return a - a / b * b;
}

}  // namespace weft::lanes
