// Probabilities and odds as fixed-point logarithms. All of it is integer arithmetic on tables that
// the compiler fills, so every machine and device gives the same mapping qualities.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numbers>

#include <weft/core/portable.hpp>

namespace gpualign {

/// Ten times the base-10 logarithm of a weight (a probability or odds), in units of 1/kPhred.
/// Unlike a Phred quality, it is not negated. To multiply weights, add their Phred values; to add
/// weights, call `phred_sum`.
using Phred = std::int32_t;
inline constexpr Phred kPhred = 256;

/// A weight of zero. Several may be added without overflow.
inline constexpr Phred kImpossible = -(1 << 28);

namespace phred_tables {

/// The Phred value of an x from 1 to 2, by the series of the inverse hyperbolic tangent. Only the
/// compiler runs it.
constexpr Phred exactly(double x) {
  const double ratio = (x - 1) / (x + 1);
  double half_log = 0;
  double power = ratio;
  for (int odd = 1; odd < 40; odd += 2, power *= ratio * ratio) half_log += power / odd;
  const auto halves = static_cast<Phred>(2 * kPhred * 20 * half_log / std::numbers::ln10);
  return (halves + 1) / 2;
}

inline constexpr int kMantissas = 128;
inline constexpr Phred kTwo = exactly(2);

/// Entry i is the Phred value of 1 + i / kMantissas.
constexpr auto of_mantissas() {
  std::array<std::int16_t, kMantissas> table{};
  for (int i = 0; i < kMantissas; ++i)
    table[i] = static_cast<std::int16_t>(exactly(1 + static_cast<double>(i) / kMantissas));
  return table;
}

inline constexpr Phred kStep = kPhred / 8;

/// Entry i is what a Phred value gains when a weight that is i * kStep lower is added to it. Past
/// the end of the table, the gain rounds to 0.
constexpr auto gains_of_sums() {
  constexpr double kRatioOfAStep = 0.9716279515771061;  // 10^(-1/80)
  std::array<std::int16_t, 34 * kPhred / kStep> table{};
  double lighter = 1;
  for (std::int16_t& gain : table) {
    gain = static_cast<std::int16_t>(exactly(1 + lighter));
    lighter *= kRatioOfAStep;
  }
  return table;
}

}  // namespace phred_tables

/// The Phred value of a whole number, to within a tenth of a Phred unit.
WEFT_PORTABLE inline Phred phred_of(std::uint64_t number) {
  using namespace phred_tables;
  static constexpr auto kOfMantissa = of_mantissas();
  if (number == 0) return kImpossible;
  const int octaves = weft::significant_bits(number) - 1;
  const std::uint64_t mantissa = (number << (63 - octaves)) / ((1ULL << 63) / kMantissas);
  return octaves * kTwo + kOfMantissa[mantissa - kMantissas];
}

/// The Phred value of the sum of two weights, to within a twentieth of a Phred unit.
WEFT_PORTABLE inline Phred phred_sum(Phred a, Phred b) {
  using namespace phred_tables;
  static constexpr auto kGainOfSum = gains_of_sums();
  const Phred heavier = std::max(a, b);
  const std::size_t steps = (heavier - std::min(a, b) + kStep / 2) / kStep;
  return steps < kGainOfSum.size() ? heavier + kGainOfSum[steps] : heavier;
}

}  // namespace gpualign
