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

TEST(StageShapes, FaultsAreErrors) { Checks().faults_are_errors(); }

TEST(StageShapes, RefuseStrategiesThatTheyDoNotFollow) {
  Checks checks(Settings{{"binning", "sorted"}});
  EXPECT_TRUE(refuses([&] { checks.run(checks.alone("count_up"), {}); }, "are not known"));
}

}  // namespace
}  // namespace weft::testing::stages
