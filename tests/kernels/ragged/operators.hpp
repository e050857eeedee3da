// What a user might write.
#pragma once

#include <cstdint>

#include <weft/cuda/ragged.hpp>

namespace weft::testing {

/// x -> a x + b. Composing these is associative, but not commutative.
struct Affine {
  std::uint32_t a;
  std::uint32_t b;

  bool operator==(const Affine&) const = default;
};

struct Compose {
  Affine identity{1, 0};

  constexpr Affine operator()(Affine f, Affine g) const { return {g.a * f.a, g.a * f.b + g.b}; }
};

struct IsOdd {
  constexpr bool operator()(std::uint32_t value) const { return value % 2 == 1; }
};

/// Defined in cuda/operators.cu.
Ragged<std::uint32_t> select_odd(cuda::Stream& stream,
                                 const RaggedView<const std::uint32_t>& values);

}  // namespace weft::testing
