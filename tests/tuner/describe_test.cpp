#include "tuner/describe.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "designs/columns.hpp"
#include "support/shell.hpp"

namespace weft::tuner {
namespace {

designs::Space writer_then_reader() {
  return testing::space_with_columns(
      "design d { module w = writer  module r = reader  input -> w -> r -> output }");
}

TEST(Describe, ListsEachModulesColumns) {
  EXPECT_THAT(text_of(writer_then_reader()), ::testing::StartsWith(R"(d: 2 modules, 1 point

w = writer
    writes column sums of int
r = reader
    reads column sums of int
    reads arena lists of char, if written

)"));
}

TEST(Describe, DrawsEachColumnOnceBetweenItsWritersAndItsReaders) {
  testing::Scratch folder;
  folder.write("d.dot", graphviz_of(writer_then_reader()));
  const testing::Finished drawn = shell(folder, R"(grep -c cylinder d.dot
      dot -Tplain d.dot | grep '^edge.*dashed' | sed 's/ [0-9].*//' | LC_ALL=C sort)");
  EXPECT_EQ(drawn.out + drawn.err, R"(2
edge "arena lists" r
edge "column sums" r
edge w "column sums"
)");
}

TEST(Describe, SaysWhyAPartCannotRunAlone) {
  const designs::Space part =
      testing::space_with_columns("design d { module r = reader  input -> r -> output }");
  EXPECT_THAT(text_of(part), ::testing::HasSubstr(
                                 "\nnote: d runs only inside another design: r reads the column"));
}

}  // namespace
}  // namespace weft::tuner
