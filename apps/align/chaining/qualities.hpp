#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include <weft/core/portable.hpp>

#include "align/batch/options.hpp"

namespace gpualign {

/// The error probability of each Phred+33 letter, in units of 1 / `one`.
constexpr std::array<std::uint32_t, 256> error_probabilities(double one) {
  constexpr double kRatioOfAUnit = 0.7943282347242815;  // 10^(-1/10)
  std::array<std::uint32_t, 256> table{};
  for (std::size_t letter = '!'; letter < table.size(); ++letter, one *= kRatioOfAUnit)
    table[letter] = static_cast<std::uint32_t>(one);
  return table;
}

/// The mean error probability of these Phred+33 base qualities.
WEFT_PORTABLE inline ErrorRate error_rate_of(std::span<const char> qualities) {
  constexpr std::uint64_t kOne = 1U << 20;
  static constexpr auto kChances = error_probabilities(kOne);
  std::uint64_t sum = 0;
  for (const char letter : qualities) sum += kChances[static_cast<unsigned char>(letter)];
  return static_cast<ErrorRate>(sum / std::max<std::size_t>(qualities.size(), 1) * 100 * kPercent /
                                kOne);
}

}  // namespace gpualign
