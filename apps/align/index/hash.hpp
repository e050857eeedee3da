#pragma once

#include <cstdint>

namespace gpualign {

/// 2^64 over the golden ratio. It is odd, and the top bits of a product with it depend on all the
/// bits of the other factor.
inline constexpr std::uint64_t kGolden = 0x9E37'79B9'7F4A'7C15;

/// Mixes a value into a hash. The output depends on these hashes, so they are the same on every
/// machine.
constexpr std::uint64_t hash_with(std::uint64_t hash, std::uint64_t value) {
  const std::uint64_t mixed = (hash + value + 1) * kGolden;
  return (mixed ^ mixed >> 32) * kGolden;
}

}  // namespace gpualign
