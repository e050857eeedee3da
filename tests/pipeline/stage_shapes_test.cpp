#include "support/stage_checks.hpp"

namespace weft::testing::stages {
namespace {

TEST(StageShapes, AMapIsCalledOnceForEachItem) { Checks().map_writes_each_item_once(); }

TEST(StageShapes, ExpandedItemsKeepTheOrderOfTheInputs) {
  for (const char* kernel : {"count_up", "count_up_as_range", "count_up_odd"}) {
    Checks().expand_keeps_the_order(kernel);
  }
}

TEST(StageShapes, PerParentSeesWholeFamilies) {
  for (const bool merged : {false, true}) Checks().per_parent_sees_whole_families(merged);
}

TEST(StageShapes, ATileStageEmitsInOrder) {
  Checks checks;
  const std::vector<Item> items{{0, 0, 1}, {0, 1, 3}, {1, 0, 5}, {1, 1, 6}, {2, 0, 7}};
  EXPECT_TRUE(checks.run(checks.alone("drop_thirds"), items) ==
              (std::vector{items[0], items[2], items[4]}));
}

TEST(StageShapes, AnArrayStageMaySeeWholeFamilies) {
  Checks().an_array_stage_sees_whole_families();
}

TEST(StageShapes, ColumnsAndArenasReachTheirReaders) { Checks().columns_reach_their_readers(); }

TEST(StageShapes, AColumnThatNothingUpstreamWritesIsRefused) {
  Checks checks;
  EXPECT_TRUE(refuses([&] { checks.run(checks.alone("sum_list"), {}); }, "lists"));
}

TEST(ScratchSpace, KeepsEveryArrayIntactWhileOthersGrow) {
  HostScratch memory;
  for (const std::size_t size : {3, 5000, 40}) {
    ScratchSpace& scratch = memory.cleared();
    ScratchVector<std::size_t> wide(scratch);
    ScratchVector<std::uint8_t> narrow(scratch, 1);
    std::vector<std::span<const std::size_t>> earlier;
    for (std::size_t i = 0; i < size; ++i) {
      wide.push_back(i);
      narrow.push_back(static_cast<std::uint8_t>(i));
      earlier.emplace_back(wide);
    }
    for (std::size_t i = 0; i < size; ++i) {
      ASSERT_EQ(wide[i], i);
      ASSERT_EQ(narrow[i], i % 256);
      ASSERT_EQ(earlier[i].back(), i);
    }
  }
}

TEST(StageShapes, FaultsAreErrors) { Checks().faults_are_errors(); }

TEST(StageShapes, RefuseStrategiesThatTheyDoNotFollow) {
  Checks checks(Settings{{"binning", "sorted"}});
  EXPECT_TRUE(refuses([&] { checks.run(checks.alone("count_up"), {}); }, "are not known"));
}

}  // namespace
}  // namespace weft::testing::stages
