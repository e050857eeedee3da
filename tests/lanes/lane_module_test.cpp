#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <weft/pipeline/item_file.hpp>
#include <weft/pipeline/testbed.hpp>

#include "lane_tests_kernels.hpp"
#include "lanes/kernel_checks.hpp"
#include "support/every_design.hpp"
#include "support/refuses.hpp"
#include "support/scratch.hpp"

namespace weft::testing {
namespace {

using ::testing::ElementsAre;

Registry test_kernels() {
  Registry registry;
  lane_tests::add_kernels(registry);
  return registry;
}

Design scale_twice() {
  Design design{.name = "d", .modules = {{"first", "scale"}, {"second", "scale"}}};
  return design.chain({"input", "first", "second", "output"});
}

TEST(LaneKernel, GivesTheBitsOfOneLaneForEveryFunctionOnEveryTarget) {
  on_every_target([] { expect_the_bits_of_one_lane(test_kernels(), {}, 5000); });
}

TEST(LaneKernel, AgreesWithPlainCodeUnderEveryStrategyParameterAndTarget) {
  const Registry registry = test_kernels();
  for (const std::uint32_t trips : {0, 1, 700}) {
    const SurveyCase survey(trips);
    on_every_target([&] {
      for (int round = 0; Schedule schedule : every_schedule()) {
        schedule.parameters = {
            {"vectors", 1 + round % 2}, {"unroll", 1 + round % 5}, {"prefetch", round * 5 % 257}};
        SCOPED_TRACE(describe(schedule));
        with_threads(1 + round++ / 2 % 3,
                     [&] { survey.expect_answers(registry, schedule.settings()); });
      }
    });
  }
}

TEST(LaneKernel, RefusesValuesThatItsParametersLack) {
  const auto refuses_setting = [](const Settings& settings, std::string_view words) {
    return refuses([&] { SurveyCase(1).expect_answers(test_kernels(), settings); }, words);
  };
  EXPECT_TRUE(refuses_setting({{"vectors", "4"}}, "vectors must be one of 1, 2, not '4'"));
  EXPECT_TRUE(refuses_setting({{"unroll", "10"}}, "unroll must be a whole number from 1 to 9"));
}

TEST(Contexts, GiveEachModuleItsOwn) {
  const Registry registry = test_kernels();
  const int two = 2;
  const int five = 5;
  const auto run = [&](const std::any& context) {
    return Graph<int, int>(scale_twice(), registry, context).run(std::vector{1})[0];
  };
  EXPECT_EQ(run(&two), 4);
  EXPECT_EQ(run(Contexts().set("first", &two).set("second", &five)), 10);
  EXPECT_EQ(run(Contexts().set_default(&five).set("second", &two)), 10);
  EXPECT_TRUE(
      refuses([&] { run(Contexts().set("first", &two)); }, "second: the graph's context must be"));
  EXPECT_TRUE(refuses([&] { run(Contexts().set("fir", &two)); }, "d has no such module"));
}

TEST(Contexts, OfAnInnerDesignServeItsModules) {
  const Contexts contexts = Contexts().set("outer", 1).set("outer.b", 2).set_default(3);
  EXPECT_EQ(std::any_cast<int>(contexts.of("outer.a.deep")), 1);
  EXPECT_EQ(std::any_cast<int>(contexts.of("outer.b")), 2);
  EXPECT_EQ(std::any_cast<int>(contexts.of("outermost")), 3);
}

TEST(LaneKernel, IsCheckedAgainstItsOwnReferenceIfItHasOne) {
  const Registry registry = test_kernels();
  EXPECT_EQ(Testbed(scale_twice(), registry, 3, 12).run(scale_twice()).fault, "");
  EXPECT_EQ(Testbed(scale_twice(), registry, 3, 13).run(scale_twice()).fault,
            "output 0 is 117, but the reference gives 0");
}

TEST(LaneKernel, WithNoGeneratorIsTestedOnAFile) {
  const Registry registry = test_kernels();
  Design design{.name = "d", .modules = {{"m", "functions"}}};
  design.chain({"input", "m", "output"});
  EXPECT_TRUE(refuses([&] { Testbed(design, registry, 1, 1); }, "name a file of items"));
  const Scratch folder;
  const Sample sample =
      load_input(design, registry, folder.write("items.csv", "x,y\n1,2\n-3,nan\n"));
  EXPECT_EQ(sample.features.count, 2);
  EXPECT_EQ(Testbed(design, registry, sample).run(design).fault, "");
}

struct Row {
  std::span<const char> name;
  std::int8_t small;
  std::uint64_t large;
  std::span<const std::array<float, 2>> points;
};

TestBatch<Row> rows_in(std::string_view text) {
  TestBatch<Row> batch;
  lanes::read_items(Scratch().write("rows.csv", text), batch);
  return batch;
}

TEST(ItemFile, GivesEachMemberItsColumn) {
  for (const std::string header : {"", "\xEF\xBB\xBFname;small;large;points\r\n"}) {
    const TestBatch<Row> batch =
        rows_in(header + "a b;-128;18446744073709551615;1 2  3 4e1\r\n;+1;0;\r\n");
    ASSERT_EQ(batch.items.size(), 2);
    const auto& [name, small, large, points] = batch.items.front();
    EXPECT_THAT(name, ElementsAre('a', ' ', 'b'));
    EXPECT_EQ(small, -128);
    EXPECT_EQ(large, ~0ULL);
    EXPECT_THAT(points, ElementsAre(ElementsAre(1, 2), ElementsAre(3, 40)));
    EXPECT_TRUE(batch.items.back().points.empty());
  }
}

TEST(ItemFile, NamesTheCellThatItCannotRead) {
  const auto refuses_text = [](std::string_view text, std::string_view words) {
    return refuses([&] { rows_in(text); }, words);
  };
  EXPECT_TRUE(refuses_text("a,1,2,\nb,128,2,",
                           "line 2, column 2: '128' is not a whole number from -128 to 127"));
  EXPECT_TRUE(refuses_text("a,one,2,", "line 1, column 2: 'one' is not"));
  EXPECT_TRUE(refuses_text("a,1,-2,", "column 3: '-2' is not a whole number from 0"));
  EXPECT_TRUE(refuses_text("a,1,2,1 2 3", "column 4: '' is not a number"));
  EXPECT_TRUE(refuses_text("a,1,2", "has 3 cells, but the kernel's input has 4 members"));
  EXPECT_TRUE(refuses_text("\n", "holds no items"));
}

}  // namespace
}  // namespace weft::testing
