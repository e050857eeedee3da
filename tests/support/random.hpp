#pragma once

#include <random>
#include <string>
#include <string_view>

namespace weft::testing {

/// Seeded draws that are the same with every standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// Both ends included.
  int between(int least, int most) {
    return least + static_cast<int>(engine_() % static_cast<std::uint64_t>(most - least + 1));
  }
  double unit() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }
  bool chance(double probability) { return unit() < probability; }

  template <class Range>
  auto pick(const Range& range) {
    return range[between(0, static_cast<int>(std::size(range)) - 1)];
  }

  std::string text(std::size_t length, std::string_view letters = "ACGT") {
    std::string result(length, ' ');
    for (char& letter : result) letter = pick(letters);
    return result;
  }

  /// A copy with substitutions, and with insertions and deletions of up to six letters.
  std::string mutate(std::string_view original, double substitutions, double gaps,
                     std::string_view letters = "ACGT") {
    std::string result;
    for (std::size_t i = 0; i < original.size(); ++i) {
      if (chance(gaps / 2)) result += text(between(1, 6), letters);
      if (chance(gaps / 2)) {
        i += between(0, 5);
      } else {
        result += chance(substitutions) ? pick(letters) : original[i];
      }
    }
    return result;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace weft::testing
