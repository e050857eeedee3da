// A back end holds the numbers of all the lanes of one value in a Pack, and has the few operations
// on packs from which value.hpp builds the rest. This back end has one lane, so a pack is a number.
// It is a kernel's scalar reference on the CPU, and one thread of a warp on a GPU.
// cpu/simd_lanes-inl.hpp is the other back end.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <weft/core/portable.hpp>

namespace weft::lanes {

/// The unsigned integer that has the size of a lane of type T. No lane is narrower than 32 bits.
template <class T>
using WordFor = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

struct OneLane {
  static constexpr std::size_t kLanes = 1;

  /// S is an integer or a float of 32 or 64 bits.
  template <class S>
  using Pack = S;

  template <class S>
  static constexpr S broadcast(S number) {
    return number;
  }
  template <class S>
  static constexpr S from_scalars(const std::array<S, 1>& numbers) {
    return numbers[0];
  }
  template <class S>
  static constexpr std::array<S, 1> scalars(S a) {
    return {a};
  }
  template <class S>
  static constexpr S at(S a, std::size_t /*lane*/) {
    return a;
  }

  template <class To, class S>
  WEFT_PORTABLE static To reinterpret(S a) {
    return std::bit_cast<To>(a);
  }
  /// A float that becomes an integer must be in that integer's range.
  template <class To, class S>
  static constexpr To convert(S a) {
    return static_cast<To>(a);
  }

  template <class S>
  static constexpr S add(S a, S b) {
    return static_cast<S>(wrapping(a) + wrapping(b));
  }
  template <class S>
  static constexpr S subtract(S a, S b) {
    return static_cast<S>(wrapping(a) - wrapping(b));
  }
  template <class S>
  static constexpr S multiply(S a, S b) {
    return static_cast<S>(wrapping(a) * wrapping(b));
  }
  static constexpr std::uint32_t high_product(std::uint32_t a, std::uint32_t b) {
    return static_cast<std::uint32_t>(std::uint64_t{a} * b >> 32);
  }
  template <std::floating_point S>
  static constexpr S divide(S a, S b) {
    return a / b;
  }
  template <std::floating_point S>
  WEFT_PORTABLE static S sqrt(S a) {
    return std::sqrt(a);
  }
  template <std::floating_point S>
  WEFT_PORTABLE static S floor(S a) {
    return std::floor(a);
  }
  template <class S>
  static constexpr S min(S a, S b) {
    return b < a ? b : a;
  }
  template <class S>
  static constexpr S max(S a, S b) {
    return a < b ? b : a;
  }

  template <std::integral S>
  static constexpr S bit_and(S a, S b) {
    return a & b;
  }
  template <std::integral S>
  static constexpr S bit_or(S a, S b) {
    return a | b;
  }
  template <std::integral S>
  static constexpr S bit_xor(S a, S b) {
    return a ^ b;
  }

  // `count` is an int or a pack. If it is negative, or at least the width, every bit is shifted
  // out.
  template <std::integral S>
  static constexpr S shift_left(S a, auto count) {
    return static_cast<WordFor<S>>(count) < 8 * sizeof(S) ? a << count : 0;
  }
  template <std::integral S>
  static constexpr S shift_right(S a, auto count) {
    constexpr std::size_t kBits = 8 * sizeof(S);
    return static_cast<WordFor<S>>(count) < kBits ? a >> count : a >> (kBits - 1) >> 1;
  }

  // A comparison gives a word of ones where it holds, and of zeros elsewhere.
  template <class S>
  static constexpr WordFor<S> equal(S a, S b) {
    return -WordFor<S>{a == b};
  }
  template <class S>
  static constexpr WordFor<S> less(S a, S b) {
    return -WordFor<S>{a < b};
  }
  template <std::floating_point S>
  static constexpr WordFor<S> less_or_equal(S a, S b) {
    return -WordFor<S>{a <= b};
  }
  template <class S>
  static constexpr S select(WordFor<S> mask, S yes, S no) {
    return mask != 0 ? yes : no;
  }

  /// A bit for each lane of a comparison's result.
  static constexpr std::uint64_t bits(auto mask) { return mask != 0 ? 1 : 0; }
  static constexpr std::uint32_t from_bits(std::uint64_t lanes) {
    return -static_cast<std::uint32_t>(lanes & 1);
  }

 private:
  /// Integer arithmetic is done unsigned, so that signed lanes wrap as they do in a vector.
  template <class S>
  static constexpr auto wrapping(S a) {
    return static_cast<std::conditional_t<std::integral<S>, WordFor<S>, S>>(a);
  }
};

}  // namespace weft::lanes
