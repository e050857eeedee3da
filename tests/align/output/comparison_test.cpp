#include "align/output/comparison.hpp"

#include <gtest/gtest.h>

#include <string>

namespace gpualign {
namespace {

TEST(CigarRuns, AreSplitWhereBamCouldNotHoldTheirLength) {
  const auto text_of = [](std::size_t length) {
    TextBuffer buffer;
    TextCursor out = buffer.open(kRoomForSplitRuns + TextCursor::kMaxDigits);
    put_run(out, length, 'S');
    buffer.close(out);
    return std::string(buffer.text());
  };
  EXPECT_EQ(text_of(0), "");
  EXPECT_EQ(text_of(268'435'455), "268435455S");
  EXPECT_EQ(text_of(268'435'456), "268435455S1S");
  EXPECT_EQ(text_of(600'000'000), "268435455S268435455S63129090S");
}

}  // namespace
}  // namespace gpualign
