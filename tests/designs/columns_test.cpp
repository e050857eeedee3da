#include "designs/columns.hpp"

#include <gtest/gtest.h>

#include <string>

#include "support/refuses.hpp"

namespace weft::testing {
namespace {

/// Line 1 defines `part`, which has two outputs and reads a column that it does not write.
designs::Space after_part(const std::string& text) {
  return space_with_columns(
      "design part { module f = fork  module r = reader"
      "  input -> f.left -> r -> output.read  f.right -> output }\n" +
      text);
}

TEST(DesignColumns, ADesignWithAnUnwrittenReadLoadsButDoesNotRun) {
  for (const char* text : {"", "design tuned = part { r.link = fused }"}) {
    const designs::Space space = after_part(text);
    EXPECT_EQ(space.size(), 1);
    EXPECT_TRUE(refuses(
        [&] { space.design(); },
        "built-in:t:1:39: r reads the column 'sums', but no module upstream of it writes that"));
  }
}

TEST(DesignColumns, TheOuterDesignMaySupplyTheWriter) {
  const std::string modules = "design d {\nmodule w = writer\nmodule p = part\n";
  const designs::Space before =
      after_part(modules + "input -> w -> p.read -> output  p.out -> output }");
  EXPECT_EQ(before.design().modules.size(), 3);
  const designs::Space beside =
      after_part(modules + "input -> p.read -> output  p.out -> w -> output }");
  EXPECT_TRUE(refuses([&] { beside.design(); }, "built-in:t:4:8: p.r reads the column 'sums'"));
}

TEST(DesignColumns, TwoTypesForOneNameAreRefusedOnLoading) {
  EXPECT_TRUE(refuses(
      [] {
        after_part(
            "design d { module p = part\nmodule w = float_writer\n"
            "input -> p.read -> output  p.out -> w -> output }");
      },
      "built-in:t:3:8: w uses 'sums' as a column of float, but p.r uses it as a column of int"));
}

}  // namespace
}  // namespace weft::testing
