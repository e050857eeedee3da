// Reproducible random batches with irregular item lengths, for tests, benchmarks and the tuner.
#pragma once

#include <array>
#include <complex>
#include <concepts>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include <weft/core/ragged.hpp>

namespace weft {

enum class Family {
  uniform,
  /// Each doubling of the length halves the items, so all octaves hold equally many values.
  power_law,
  bimodal,  ///< nine in ten are near the minimum length, and the others near the maximum
  giant,    ///< one item has the maximum length, and the others are near the minimum
};

inline constexpr std::array kFamilies{Family::uniform, Family::power_law, Family::bimodal,
                                      Family::giant};

/// A distribution of lengths from `least` to `most`, inclusive. A seed draws the same lengths with
/// every standard library.
struct Lengths {
  Family family = Family::uniform;
  std::size_t least = 1;
  std::size_t most = 1;

  std::vector<std::size_t> draw(std::size_t count, std::uint64_t seed) const;
};

/// Integers get random bits, and other numbers get values from -1 to 1.
template <class T>
void fill_randomly(std::span<T> values, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto number = [&] { return static_cast<double>(random() >> 11) * 0x1p-52 - 1; };
  for (T& value : values) {
    if constexpr (std::integral<T>) {
      value = static_cast<T>(random());
    } else if constexpr (std::floating_point<T>) {
      value = static_cast<T>(number());
    } else {
      value = static_cast<T>(std::complex<double>{number(), number()});
    }
  }
}

template <class T>
Ragged<T> random_batch(std::span<const std::size_t> lengths, std::uint64_t seed) {
  Ragged<T> batch(lengths);
  fill_randomly(batch.values(), ~seed);
  return batch;
}

}  // namespace weft
