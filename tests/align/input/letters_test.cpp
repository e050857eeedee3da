#include "align/input/letters.hpp"

#include <gtest/gtest.h>

#include <string>
#include <string_view>

namespace gpualign {
namespace {

/// Long enough for a byte to fall in a whole vector, in a half vector or in the scalar tail.
constexpr std::size_t kLength = 45;

TEST(Letters, EveryByteIsNormalisedOrFoundAtEveryOffset) {
  constexpr std::string_view kSpelled = "ACGTNRYSWKMBDHVUacgtnryswkmbdhvu.";
  constexpr std::string_view kMeaning = "ACGTNRYSWKMBDHVTACGTNRYSWKMBDHVTN";
  for (int value = 0; value < 256; ++value) {
    const auto byte = static_cast<char>(value);
    const std::size_t index = kSpelled.find(byte);
    const bool is_base = index != std::string_view::npos;
    for (std::size_t offset = 0; offset < kLength; ++offset) {
      std::string bases(kLength, 'C');
      bases[offset] = byte;
      ASSERT_EQ(normalise(Alphabet::dna, bases), is_base ? kLength : offset) << value;
      ASSERT_EQ(bases[offset], is_base ? kMeaning[index] : byte) << value;
    }
  }
}

TEST(Letters, EveryInvisibleByteIsFoundAtEveryOffset) {
  for (int value = 0; value < 256; ++value) {
    for (std::size_t offset = 0; offset < kLength; ++offset) {
      std::string text(kLength, 'I');
      text[offset] = static_cast<char>(value);
      ASSERT_EQ(find_invisible(text), value >= '!' && value <= '~' ? kLength : offset) << value;
    }
  }
}

}  // namespace
}  // namespace gpualign
