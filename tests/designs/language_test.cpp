#include "designs/language.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <weft/pipeline/graph.hpp>

#include "support/refuses.hpp"
#include "support/scratch.hpp"

namespace weft::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::UnorderedElementsAre;
using Words = std::vector<std::string>;

Words values_of(const std::string& parameter) {
  return space_of(one_module(parameter)).axes()[0].values;
}

Words points_of(const std::string& parameters, const std::string& clauses = "") {
  return testing::points_of(space_of(one_module(parameters, clauses)));
}

std::string default_of(const designs::Space& space) {
  return space.settings_at(space.default_point());
}

TEST(Language, ExpandsRanges) {
  EXPECT_EQ(values_of("width = 1..4"), (Words{"1", "2", "3", "4"}));
  EXPECT_EQ(values_of("width = 10..35 step 10"), (Words{"10", "20", "30"}));
  EXPECT_EQ(values_of("width = 16 | 4..64 times 2"), (Words{"16", "4", "8", "32", "64"}));
  EXPECT_EQ(values_of("width = 1e2 | 100.0 | 007"), (Words{"100", "7"}));
  EXPECT_EQ(space_of(one_module("compaction = repack(below = 0.1..0.3 step 0.1)")).axes()[1].values,
            (Words{"0.1", "0.2", "0.3"}));
}

TEST(Language, GivesANestedParameterOnlyUnderItsAlternate) {
  EXPECT_THAT(points_of("binning = sorted | geometric(ratio = 1.5 | 2)"),
              ElementsAre("m.binning=sorted", "m.binning=geometric m.binning.ratio=1.5",
                          "m.binning=geometric m.binning.ratio=2"));
  EXPECT_THAT(
      points_of("variant = per_lane(trace_kilobytes = 1) | per_vector(trace_kilobytes = 2 | 1)"),
      UnorderedElementsAre("m.variant=per_lane m.trace_kilobytes=1",
                           "m.variant=per_vector m.trace_kilobytes=2",
                           "m.variant=per_vector m.trace_kilobytes=1"));
  EXPECT_THAT(points_of("width = 1 | 2, variant = per_vector | per_lane"),
              ElementsAre("m.variant=per_vector", "m.variant=per_lane m.width=1",
                          "m.variant=per_lane m.width=2"));
}

TEST(Language, LeavesOutWhatCannotRunHere) {
  EXPECT_THAT(points_of("variant = per_vector | per_lane, compaction = refill | none"),
              ElementsAre("m.variant=per_vector m.compaction=none",
                          "m.variant=per_lane m.compaction=refill",
                          "m.variant=per_lane m.compaction=none"));
  EXPECT_THAT(
      points_of("binning = sorted | exact, link = queue | fused"),
      ElementsAre("m.link=queue m.binning=sorted", "m.link=queue m.binning=exact", "m.link=fused"));
  EXPECT_THAT(points_of("device = gpu | cpu | both"), ElementsAre("m.device=cpu"));
  EXPECT_TRUE(refuses([] { space_of(one_module("device = gpu")).design(); }, "needs a GPU"));
  EXPECT_EQ(space_of(one_module("device = gpu | cpu | both")).given({.gpu = true}).size(), 3);
}

/// `escape_time` does not know how long an item will take.
designs::Space unsized_space(const std::string& parameters, const std::string& clauses = "") {
  return space_of("design d { module m = escape_time { " + parameters + " } input -> m -> output " +
                  clauses + " }");
}

TEST(Language, KeepsOneAlternateOfASettingThatHasNoEffect) {
  EXPECT_THAT(testing::points_of(unsized_space("binning = geometric(ratio = 2 | 3) | exact | none, "
                                               "prefetch = 1 | 2")),
              ElementsAre("m.binning=geometric m.prefetch=1 m.binning.ratio=2",
                          "m.binning=geometric m.prefetch=2 m.binning.ratio=2"));
  EXPECT_THAT(
      testing::points_of(
          space_of(one_module("device = cpu | gpu, block = 64 | 128")).given({.gpu = true})),
      ElementsAre("m.device=cpu m.block=64", "m.device=gpu m.block=64",
                  "m.device=gpu m.block=128"));
  const std::string sized = "module m = smith_waterman { binning = none | exact }";
  EXPECT_EQ(space_of("design d { " + sized + " input -> m -> output }").size(), 2);
}

TEST(Language, StillAcceptsASettingThatHasNoEffect) {
  const designs::Space space = unsized_space("binning = sorted | exact");
  EXPECT_EQ(default_of(space.pinned({"m.binning=exact"})), "m.binning=exact");
  EXPECT_EQ(default_of(space.pinned({"m.binning.ratio=3"})),
            "m.binning=geometric m.binning.ratio=3");
  EXPECT_EQ(default_of(space.without({"m.binning=sorted"})), "m.binning=exact");
  EXPECT_EQ(default_of(unsized_space("binning = sorted | exact", "require m.binning == exact")),
            "m.binning=exact");
  EXPECT_EQ(unsized_space("binning = sorted(prefetch = 1) | exact(prefetch = 2)").size(), 2);
}

TEST(Language, FindsThePointThatDiffersOnlyInASettingThatHasNoEffect) {
  const designs::Space unsized = unsized_space("binning = sorted | exact, prefetch = 1 | 2");
  EXPECT_EQ(unsized.settings_at(unsized.equivalent({1, 1}).value_or(designs::Point())),
            "m.binning=sorted m.prefetch=2");
  const std::string blocks = one_module("device = cpu | gpu, block = 64 | 128");
  const designs::Space with_gpu = space_of(blocks).given({.gpu = true});
  EXPECT_EQ(with_gpu.equivalent({0, 1}), (designs::Point{0, 0}));
  EXPECT_EQ(with_gpu.equivalent({1, 1}), (designs::Point{1, 1}));
  EXPECT_EQ(space_of(blocks).equivalent({1, 1}), std::nullopt);
}

TEST(Language, GivesLargeItemsAVariantOfTheirOwn) {
  const Design design = space_of(one_module("variant from 4096 = per_vector")).design();
  EXPECT_EQ(design.modules[0].settings, (Settings{{"variant.from_4096", "per_vector"}}));
}

TEST(Language, RequiresRemovePoints) {
  const std::string widths = "width = 1..4";
  EXPECT_THAT(points_of(widths, "require m.width > 1 and not (3 == m.width)"),
              ElementsAre("m.width=2", "m.width=4"));
  EXPECT_THAT(points_of(widths, "require m.width <= 1 or m.width >= 3 and m.width != 4"),
              ElementsAre("m.width=1", "m.width=3"));
  EXPECT_EQ(points_of("binning = sorted | geometric(ratio = 2 | 3)", "require m.binning.ratio < 3")
                .size(),
            2);
  // Compaction is not listed, and so is the first that each variant allows.
  EXPECT_THAT(points_of("variant = per_lane | per_vector", "require m.compaction == none"),
              ElementsAre("m.variant=per_vector"));
}

TEST(Language, PrefersMoveTheDefaultAndTheEarlierOneWins) {
  const designs::Space space = space_of(
      one_module("width = 1..4", "prefer m.width > 2  prefer m.width < 2  prefer m.width != 3"));
  EXPECT_EQ(space.size(), 4);
  EXPECT_EQ(default_of(space), "m.width=4");
  EXPECT_EQ(space.score(space.at(1)), 1);
  EXPECT_EQ(space.score(space.at(3)), 2);
}

TEST(Language, ClausesOverFeaturesApplyOnceTheInputIsKnown) {
  const designs::Space space = space_of(one_module(
      "width = 1..4",
      "prefer m.width == 2 if input.length_spread > 0.2  require m.width <= input.count"));
  EXPECT_EQ(default_of(space), "m.width=1");
  const std::vector<std::size_t> even{5, 5};
  const std::vector<std::size_t> skewed{1, 1, 10};
  EXPECT_THAT(testing::points_of(space.given(Features::of(even))),
              ElementsAre("m.width=1", "m.width=2"));
  EXPECT_EQ(default_of(space.given(Features::of(even))), "m.width=1");
  EXPECT_EQ(default_of(space.given(Features::of(skewed))), "m.width=2");
  EXPECT_TRUE(refuses([&] { space.given(Features::of({})); }, "nothing satisfies"));
}

TEST(Language, SettingsPinListedAndUnlistedValues) {
  const designs::Space space = space_of(one_module(
      "compaction = refill | none, binning = sorted | none", "require m.balancing != static"));
  EXPECT_EQ(default_of(space.pinned({"m.variant=per_vector"})),
            "m.variant=per_vector m.compaction=none m.binning=sorted");
  EXPECT_EQ(default_of(space.pinned({"m.binning.ratio=3"})),
            "m.compaction=refill m.binning=geometric m.binning.ratio=3");
  EXPECT_EQ(default_of(space.pinned({"m.link=queue m.binning=none", "m.link=fused"})),
            "m.link=fused m.compaction=refill");
  const auto refused = [&](const std::string& settings, std::string_view words) {
    return refuses([&] { space.pinned({settings}); }, words);
  };
  EXPECT_TRUE(refused("m.balancing=static", "nothing satisfies"));
  EXPECT_TRUE(refused("m.variant=per_vector m.compaction=refill", "no lane ends early"));
  EXPECT_TRUE(refused("m.link=fused m.binning=exact", "consumer of a fused link"));
  EXPECT_TRUE(refused("m.binning=none m.binning.ratio=2", "only under binning = geometric"));
  EXPECT_TRUE(refused("m.bining=none", "did you mean 'binning'?"));
  EXPECT_TRUE(refused("width=3", "MODULE.PARAMETER=VALUE"));
}

TEST(Language, UsesADesignAsAModule) {
  const designs::Space space = space_of(R"(
    design split {
      module by = parity
      module flip = negate
      input -> by.odd -> flip { link = queue | fused } -> output.negative
      by.even -> output.positive
    }
    design outer {
      module first = split { flip.link = fused }
      module second = split
      module half = halve
      input -> first.positive -> half -> output
      first.negative -> second { link = queue(capacity = 2 | 3) }
      second.negative -> half
      second.positive -> half
      require second.flip.link == queue if second.by.link.capacity == 3
    })");
  EXPECT_EQ(space.size(), 3);
  EXPECT_EQ(default_of(space),
            "first.flip.link=fused second.by.link=queue second.by.link.capacity=2 "
            "second.flip.link=queue");
  for (const designs::Point& point : space.sample(3, 1)) {
    Graph<int, double> graph(space.design_at(point), kernels());
    EXPECT_THAT(graph.run(std::vector{1, 2, 3, 4}), UnorderedElementsAre(0.5, 1, 1.5, 2));
  }
}

TEST(Language, KeepsFeedbackLinksThroughNestingAndSettings) {
  const designs::Space space = space_of(R"(
    design inner {
      module p = parity
      module q = parity
      input -> p.odd -> q.odd -> output.odd
      p.even -> p { link = feedback(rounds = 3) }
      q.even -> output.even
    }
    design outer {
      module i = inner
      input -> i { link = queue | fused }
      i.even -> i { link = feedback(items = 9) }
      i.odd -> output
    }
    design tuned_outer = outer { i.p.link = fused })");
  std::vector<std::pair<std::string, Feedback>> feedback;
  for (const Link& link : space.design().links) {
    EXPECT_EQ(link.fused, link.from == "input");
    if (link.feedback) feedback.emplace_back(link.text(), *link.feedback);
  }
  EXPECT_EQ(feedback, (decltype(feedback){{"i.p.even -> i.p", {.rounds = 3}},
                                          {"i.q.even -> i.p", {.items = 9}}}));
  Graph<int, int> graph(space.design(), kernels());
  EXPECT_THAT(graph.run(std::vector{1, 3}), ElementsAre(1, 3));
  EXPECT_TRUE(refuses([&] { graph.run(std::vector{2}); }, "did not end within 3 rounds"));
}

TEST(Language, ImportsFilesBesideTheImporterOnceEach) {
  const Scratch folder;
  std::filesystem::create_directory(folder.path("lib"));
  folder.write("lib/base.design", one_module("width = 1..3"));
  folder.write("lib/only_imports.design", "import \"base.design\"");
  const std::string top = folder.write("top.design", R"(
    import "lib/only_imports.design"
    import "lib/../lib/base.design"
    design d { module inner = d  input -> inner -> output  require inner.m.width > 1 })");
  EXPECT_THAT(testing::points_of(designs::load(top, kernels())),
              ElementsAre("inner.m.width=2", "inner.m.width=3"));
  EXPECT_TRUE(designs::check(folder.path("lib/only_imports.design"), kernels()).empty());
}

TEST(Language, ReadsAFileAsEditorsSaveIt) {
  const Words clean = points_of("width = 1 | 2");
  for (const std::string line_end : {"\r\n", "\r", " \t\n", " # caf\xE9\n", "\xC2\xA0\n\n"}) {
    std::string text = "\xEF\xBB\xBF";
    for (const char letter : one_module("width = 1 | 2"))
      text += letter == '\n' ? line_end : std::string(1, letter);
    EXPECT_EQ(testing::points_of(space_of(text + "# no last newline")), clean);
  }
}

}  // namespace
}  // namespace weft::testing
