#pragma once

#include <array>
#include <cstdint>
#include <tuple>

#include <weft/lanes/convert.hpp>

namespace weft::lanes {

/// The counter-based generator Philox2x32-10 (Salmon and others, 2011). Draw number n is a function
/// of the seed and n alone, so an item's stream does not depend on its lane or on the design. Each
/// seed of up to 64 bits has a stream of its own, of 2^32 draws.
template <class B>
class Random {
 public:
  using U32 = Value<std::uint32_t, B>;
  using F32 = Value<float, B>;
  using Chosen = Mask<std::uint32_t, B>;

  template <class Unseeded = void>
  constexpr Random() {
    static_assert(kNever<Unseeded>, "a Random needs a seed: in start, give it one from the input");
  }

  /// The stream starts at the draw numbered `first`.
  template <class T>
  constexpr Random(const Value<T, B>& seed, const U32& first = 0)
      : key_(convert<std::uint32_t>(seed)),
        stream_(convert<std::uint32_t>(seed >> 32)),
        draws_(first) {
    expect_integers<Value<T, B>>();
  }

  /// The number of the next draw.
  constexpr U32 draws() const { return draws_; }

  // Each of these takes one draw. Only the streams of the lanes `where` move on to their next.

  /// Two words of 32 random bits.
  constexpr std::array<U32, 2> two_words(const Chosen& where = true) {
    constexpr std::uint32_t kMultiplier = 0xD256'D193;
    constexpr std::uint32_t kKeyStep = 0x9E37'79B9;
    U32 left = draws_;
    draws_ += convert<std::uint32_t>(where);
    U32 right = stream_;
    U32 key = key_;
    for (int round = 0; round < 10; ++round) {
      const U32 mixed = high_product(left, +kMultiplier) ^ (key ^ right);
      right = left * +kMultiplier;
      left = mixed;
      key += +kKeyStep;
    }
    return {left, right};
  }

  /// Two floats. Each is an odd multiple of 2^-24 between 0 and 1.
  constexpr std::array<F32, 2> two_uniforms(const Chosen& where = true) {
    const auto uniform = [](const U32& word) {
      return convert<float>(reinterpret<std::int32_t>(word >> 8 | 1)) * 0x1p-24;
    };
    const auto [first, second] = two_words(where);
    return {uniform(first), uniform(second)};
  }

  constexpr F32 uniform(const Chosen& where = true) { return two_uniforms(where)[0]; }

  /// An odd multiple of 2^-53 between 0 and 1.
  constexpr Value<double, B> uniform_double(const Chosen& where = true) {
    const auto [first, second] = two_words(where);
    return convert<double>(first) * 0x1p-32 + convert<double>(second >> 11 | 1) * 0x1p-53;
  }

  constexpr auto members() { return std::tie(key_, stream_, draws_); }

 private:
  U32 key_;
  U32 stream_;
  U32 draws_;
};

}  // namespace weft::lanes
