#pragma once

#include <compare>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace weft::designs {

/// A whole number of any size. Seven modules of a thousand points each already overflow 64 bits.
class Count {
 public:
  Count(std::uint64_t value = 0);

  /// A uniform draw from [0, end), the same with every standard library. `end` must not be 0.
  static Count below(const Count& end, std::mt19937_64& engine);

  Count& operator+=(const Count& other);
  /// `other` must be at most this count.
  Count& operator-=(const Count& other);

  bool operator==(const Count&) const = default;
  std::strong_ordering operator<=>(const Count& other) const;

  /// Returns the count in decimal.
  std::string text() const;

 private:
  void trim();

  std::vector<std::uint32_t> digits_;  ///< in base 10^9, the lowest first; the highest is not 0
};

}  // namespace weft::designs
