// The compile-time checks on a write-once kernel's lane types, which the CPU and the GPU share. A
// vector holds half as many 64-bit lanes as 32-bit ones, so mixing the two would lose items.
#pragma once

#include <concepts>
#include <tuple>
#include <type_traits>
#include <utility>

namespace weft::lanes {

template <class T, class... Others>
constexpr void expect_one_width() {
  static_assert(((sizeof(Others) == sizeof(T)) && ...),
                "a lane operation cannot mix 32-bit and 64-bit types");
}

template <class To, class From>
constexpr void expect_convertible() {
  expect_one_width<To, From>();
  static_assert(std::floating_point<From> ? std::signed_integral<To> : std::floating_point<To>,
                "convert goes from an integer to a float, or from a float to a signed integer");
}

/// Without this check, `count * 0.5` would multiply by zero.
template <class T, class Scalar>
constexpr void expect_no_truncation() {
  static_assert(std::floating_point<T> || !std::floating_point<Scalar>,
                "integer lanes cannot take a floating-point scalar: use convert, or cast it");
}

/// Checks a kernel's State. `Word` is the unsigned type of its lanes' width.
template <class State, class Fields = decltype(std::declval<State&>().fields())>
struct StateLayout;

template <class State, class First, class... Rest>
struct StateLayout<State, std::tuple<First&, Rest&...>> {
  using Word = typename First::Word;

  static constexpr bool kOneWidth = (std::same_as<typename Rest::Word, Word> && ...);
  static_assert(kOneWidth, "a State cannot mix 32-bit and 64-bit lanes");

  // A member missing from fields() would not be copied when its item moves to another lane.
  static_assert(!kOneWidth || sizeof(State) == (1 + sizeof...(Rest)) * sizeof(First),
                "fields() must tie every member of the State");
};

}  // namespace weft::lanes
