#include <gmock/gmock.h>

#include <array>

#include <weft/core/text.hpp>

namespace weft {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

TEST(Text, KeepsEmptyParts) {
  EXPECT_THAT(parts_of(",a,,b,", ','), ElementsAre("", "a", "", "b", ""));
  EXPECT_THAT(parts_of("", ','), IsEmpty());
}

TEST(Text, IsNotReplacedAgainWithinItsReplacement) {
  EXPECT_EQ(replaced("a'b'", "'", "''"), "a''b''");
}

TEST(Text, IsANumberOnlyIfAllOfItIsAFiniteOne) {
  EXPECT_EQ(to_number("-2.5e1"), -25);
  for (const char* text : {"", "1x", "1,5", "nan", "inf", "1e999"})
    EXPECT_EQ(to_number(text), std::nullopt) << text;
}

TEST(Text, NamesTheWordsThatWouldHaveDone) {
  static constexpr std::array<std::string_view, 2> kWords{"refill", "repack"};
  EXPECT_EQ(place_among(kWords, "repack", "compaction"), 1);
  EXPECT_THAT([] { place_among(kWords, "reuse", "compaction"); },
              ThrowsMessage<std::exception>(AllOf(HasSubstr("compaction"), HasSubstr("refill"))));
}

TEST(Text, OfAMissingFileGivesTheCause) {
  EXPECT_THAT([] { contents_of("missing.csv"); },
              ThrowsMessage<std::exception>(HasSubstr("No such file")));
}

}  // namespace
}  // namespace weft
