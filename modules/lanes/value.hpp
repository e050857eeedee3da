// The numbers and the truth values that a lane kernel computes with. Each holds one value for each
// lane of a back end B: see one_lane.hpp. Whatever a kernel calls is constexpr, which lets nvcc
// compile it for a GPU.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <weft/lanes/one_lane.hpp>

#ifdef __FAST_MATH__
#error "-ffast-math would make a kernel's answers depend on the SIMD target: compile without it"
#endif

namespace weft::lanes {

/// For a static_assert that fails only if its template is used.
template <class...>
inline constexpr bool kNever = false;

template <class T>
concept Scalar = std::is_arithmetic_v<T>;

template <class T>
consteval auto lane_number() {
  using Unsigned =
      std::conditional_t<sizeof(T) == 1, std::uint8_t,
                         std::conditional_t<sizeof(T) == 2, std::uint16_t, WordFor<T>>>;
  if constexpr (std::is_enum_v<T>) {
    return lane_number<std::underlying_type_t<T>>();
  } else if constexpr (std::floating_point<T>) {
    return T{};
  } else if constexpr (std::is_signed_v<T> && !std::same_as<T, char>) {
    return std::make_signed_t<Unsigned>{};
  } else {
    return Unsigned{};
  }
}

/// The type of the lanes for a plain number or an enumeration. `char` is unsigned on every machine.
template <class T>
using LaneNumber = decltype(lane_number<T>());

/// The type in which a lane holds a T. Integers of 8 and 16 bits are extended to 32.
template <class T>
using Stored =
    std::conditional_t<(sizeof(T) >= 4), T,
                       std::conditional_t<std::is_signed_v<T>, std::int32_t, WordFor<T>>>;

/// A truth value in each lane. `Word` has the width of the numbers that were compared; a mask of
/// one width converts to the other where it is needed.
template <class Word, class B>
struct Mask {
  using BackEnd = B;
  using Pack = B::template Pack<Word>;

  Pack pack{};  ///< all ones or all zeros in each lane

  Mask() = default;
  constexpr Mask(std::same_as<bool> auto truth) : pack(B::broadcast(-Word{truth})) {}
  template <class Other>
  constexpr Mask(const Mask<Other, B>& other) {
    using Signed = std::make_signed_t<Other>;
    pack = B::template reinterpret<Word>(
        B::template convert<std::make_signed_t<Word>>(B::template reinterpret<Signed>(other.pack)));
  }

  static constexpr Mask of(const Pack& words) {
    Mask mask;
    mask.pack = words;
    return mask;
  }

  /// A bit for each lane.
  constexpr std::uint64_t bits() const { return B::bits(pack); }

  constexpr operator bool() const {
    static_assert(kNever<B>,
                  "a comparison has a result in each lane, so if, while, ?: and std::min "
                  "cannot take it: use select(mask, yes, no), or min without std::");
    return false;
  }
};

/// A number of type T in each lane.
template <class T, class B>
struct Value {
  using Number = T;
  using BackEnd = B;
  using Pack = B::template Pack<Stored<T>>;

  Pack pack{};

  Value() = default;
  template <Scalar S>
  constexpr Value(S scalar) : pack(B::broadcast(static_cast<Stored<T>>(static_cast<T>(scalar)))) {
    static_assert(std::floating_point<T> || !std::floating_point<S>,
                  "integer lanes cannot take a floating-point scalar: use convert, or cast it");
  }
  template <class Other>
  constexpr Value(const Value<Other, B>& /*refused*/) {
    static_assert(kNever<Other>, "lanes of different types do not mix: use convert<TYPE>(value)");
  }

  /// The numbers must be in the range of T.
  static constexpr Value of(const Pack& numbers) {
    Value value;
    value.pack = numbers;
    return value;
  }

  /// Keeps only the bits of each number that a T has.
  static constexpr Value wrapped(const Pack& numbers) {
    if constexpr (sizeof(T) >= 4) {
      return of(numbers);
    } else {
      constexpr int kSpareBits = 32 - 8 * sizeof(T);
      return of(B::shift_right(B::shift_left(numbers, kSpareBits), kSpareBits));
    }
  }

  constexpr operator double() const {
    static_assert(kNever<T>,
                  "lanes hold many numbers, but this takes one: call functions such as "
                  "sqrt without std::, use convert for a cast, and index a SharedArray");
    return 0;
  }
};

template <class T>
inline constexpr bool kIsValue = false;
template <class T, class B>
inline constexpr bool kIsValue<Value<T, B>> = true;

template <class T>
inline constexpr bool kIsMask = false;
template <class Word, class B>
inline constexpr bool kIsMask<Mask<Word, B>> = true;

template <class T>
concept Numbers = kIsValue<T>;

template <class T>
concept Truths = kIsMask<T>;

/// Lanes, with lanes or a scalar on either side.
template <class X, class Y>
concept Operands = (Numbers<X> && (Numbers<Y> || Scalar<Y>)) || (Scalar<X> && Numbers<Y>);

template <class X, class Y>
concept TruthOperands =
    (Truths<X> && (Truths<Y> || std::same_as<Y, bool>)) || (std::same_as<X, bool> && Truths<Y>);

/// The type to which both operands are converted: the first one that is not a scalar.
template <class X, class Y>
using Common = std::conditional_t<Scalar<X>, Y, X>;

template <Numbers V>
using MaskFor = Mask<WordFor<typename V::Number>, typename V::BackEnd>;

// These return `auto` so that they are checked at once, before any error that the mistake leads to.

template <Numbers V>
constexpr auto expect_integers() {
  static_assert(std::integral<typename V::Number>,
                "this operation needs integer lanes: use convert, or reinterpret for the bits");
}

template <Numbers V>
constexpr auto expect_floats() {
  static_assert(std::floating_point<typename V::Number>,
                "this function needs floating-point lanes: use convert<float> or convert<double>");
}

}  // namespace weft::lanes
