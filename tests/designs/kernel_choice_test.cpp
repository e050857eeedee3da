// A module that chooses among kernels, and kernels' own parameters.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "designs/language.hpp"
#include "support/refuses.hpp"

namespace weft::testing {
namespace {

using ::testing::ElementsAre;

Registry rival_kernels() {
  Registry registry = kernels();
  const auto add = [&](const std::string& name, std::vector<Parameter> own) {
    KernelEntry entry = each<int>().entry();
    entry.variants = {{.name = kPerLane, .parameters = std::move(own)}};
    registry.add(name, entry);
  };
  add("plain", {});
  add("unrolled", {{"unroll", {1, 2, 4}}});
  add("tiled", {{"unroll", {2, 8}}, {"tile", 1, 9}});
  add("clashing", {{"binning", 1, 9}});
  return registry;
}

designs::Space choice(const std::string& module, const std::string& after = "}") {
  const std::string text = "design d { module m = " + module + "\ninput -> m -> output\n" + after;
  return designs::load("built-in:t", rival_kernels(), {{{"t", text}}});
}

TEST(KernelChoice, IsAParameterWhoseDefaultIsTheFirstKernel) {
  const designs::Space space = choice("plain | unrolled(unroll = 4 | 1..2) | tiled(tile = 3)");
  EXPECT_THAT(
      points_of(space),
      ElementsAre("m.kernel=plain", "m.kernel=unrolled m.unroll=4", "m.kernel=unrolled m.unroll=1",
                  "m.kernel=unrolled m.unroll=2", "m.kernel=tiled m.tile=3"));
  EXPECT_EQ(space.design().modules[0], (ModuleDesign{"m", "plain"}));
  EXPECT_EQ(space.design({"m.kernel=unrolled"}).modules[0],
            (ModuleDesign{"m", "unrolled", {{"unroll", "4"}}}));
  EXPECT_EQ(space.design({"m.tile=5"}).modules[0], (ModuleDesign{"m", "tiled", {{"tile", "5"}}}));
}

TEST(KernelChoice, GivesAParameterOnlyToTheKernelsThatHaveIt) {
  EXPECT_THAT(points_of(choice("plain | unrolled | tiled { unroll = 2 }",
                               "require m.kernel != unrolled }")),
              ElementsAre("m.kernel=plain", "m.kernel=tiled m.unroll=2"));
}

TEST(KernelChoice, CanBeFixedByADerivedDesign) {
  const designs::Space tuned = choice("plain | unrolled(unroll = 1 | 2)",
                                      "} design tuned = d { m.kernel = unrolled, m.unroll = 2 }");
  EXPECT_EQ(tuned.design().modules[0], (ModuleDesign{"m", "unrolled", {{"unroll", "2"}}}));
}

TEST(KernelChoice, RefusesKernelsAndValuesThatDoNotFit) {
  const auto refuses_module = [](const std::string& module, std::string_view words) {
    return refuses([&] { choice(module); }, words);
  };
  EXPECT_TRUE(refuses_module(
      "negate | halve", "'halve' cannot take the place of 'negate': they differ in their outputs"));
  EXPECT_TRUE(refuses_module("plain | negate", "differ in their first variant"));
  EXPECT_TRUE(refuses_module("plain | unroled", "did you mean 'unrolled'"));
  EXPECT_TRUE(refuses_module("plain | plain", "'plain' is listed twice"));
  EXPECT_TRUE(refuses_module("unrolled { unroll = 3 }", "unroll must be one of 1, 2, 4, not '3'"));
  EXPECT_TRUE(
      refuses_module("unrolled | tiled { unroll = 4 }", "in tiled, unroll must be one of 2, 8"));
  EXPECT_TRUE(refuses_module("plain(tile = 2) | tiled", "m.tile exists only under kernel = tiled"));
  EXPECT_TRUE(refuses_module("clashing", "cannot have its own parameter 'binning'"));
}

}  // namespace
}  // namespace weft::testing
