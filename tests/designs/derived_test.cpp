// `design NAME = BASE { ... }`: another design, with new settings.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "designs/language.hpp"
#include "support/refuses.hpp"
#include "support/scratch.hpp"

namespace weft::testing {
namespace {

TEST(DerivedDesign, KeepsItsBasesModulesOtherAlternatesAndClauses) {
  const designs::Space space =
      space_of(one_module("width = 1 | 2, binning = sorted | none", "require m.width < 9") +
               "design e = d { m.width = 3 | 9 }");
  EXPECT_EQ(space.name(), "e");
  EXPECT_THAT(points_of(space),
              ::testing::ElementsAre("m.width=3 m.binning=sorted", "m.width=3 m.binning=none"));
  EXPECT_EQ(space.design().links, space_of(one_module("")).design().links);
}

TEST(DerivedDesign, KeepsNamedOutputsAndCanBeAModule) {
  const designs::Space space = space_of(R"(
    design split { module p = parity  input -> p  p.odd -> output.odd  p.even -> output.even }
    design fused = split { p.link = fused }
    design whole { module s = fused  module n = negate  input -> s.odd -> n -> output  s.even -> output })");
  EXPECT_THAT(points_of(space), ::testing::ElementsAre("s.p.link=fused"));
}

TEST(DerivedDesign, HidesItsBaseWhicheverIsImportedFirst) {
  const Scratch folder;
  folder.write("base", one_module("width = 1 | 2"));
  folder.write("tuned", R"(import "base"  design d = d { m.width = 2 })");
  for (const std::string imports :
       {R"(import "base" import "tuned")", R"(import "tuned" import "base")"}) {
    EXPECT_THAT(points_of(designs::load(folder.write("top", imports + "design e = d"), kernels())),
                ::testing::ElementsAre("m.width=2"));
  }
}

TEST(DerivedDesign, NeedsAnEarlierDesignAndItsModules) {
  const auto refused = [](const std::string& text, std::string_view words) {
    return refuses([&] { space_of(one_module("") + text); }, words);
  };
  EXPECT_TRUE(refused("design e = e", "there is no earlier design 'e'"));
  EXPECT_TRUE(refused("design e = negate", "there is no earlier design 'negate'"));
  EXPECT_TRUE(refused("design e = { }", "expected an earlier design"));
  EXPECT_TRUE(refused("design e = d { n.width = 1 }", "has no module 'n'"));
  EXPECT_TRUE(refused("design e = d { m.width = 1, m.width = 2 }", "is already given"));
}

}  // namespace
}  // namespace weft::testing
