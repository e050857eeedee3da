#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "align/batch/options.hpp"

namespace gpualign {

/// The mean error probability of these Phred+33 base qualities.
inline ErrorRate error_rate_of(std::string_view qualities) {
  constexpr std::uint64_t kOne = 1U << 20;
  static constexpr auto kChances = [] {
    constexpr double kRatioOfAUnit = 0.7943282347242815;  // 10^(-1/10)
    std::array<std::uint32_t, 256> table{};
    double chance = kOne;
    for (std::size_t letter = '!'; letter < table.size(); ++letter, chance *= kRatioOfAUnit)
      table[letter] = static_cast<std::uint32_t>(chance);
    return table;
  }();
  std::uint64_t sum = 0;
  for (const char letter : qualities) sum += kChances[static_cast<unsigned char>(letter)];
  return static_cast<ErrorRate>(sum / std::max<std::size_t>(qualities.size(), 1) * 100 * kPercent /
                                kOne);
}

}  // namespace gpualign
