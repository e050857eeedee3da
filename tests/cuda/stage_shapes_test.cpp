#include "cuda/on_device.hpp"
#include "support/stage_checks.hpp"

namespace weft::testing::stages {
namespace {

Checks gpu_checks(const std::string& block = "128", std::any stream = {}) {
  Checks checks({{"device", "gpu"}, {"block", block}}, std::move(stream));
  add_gpu_stages(checks.registry);
  return checks;
}

TEST_F(OnDevice, AMapIsCalledOnceForEachItem) {
  Checks checks = gpu_checks();
  checks.map_writes_each_item_once();
  EXPECT_GT(checks.report.modules.at(0).counters.items_on_gpu, 0);
}

TEST_F(OnDevice, ExpandedItemsKeepTheOrderOfTheInputs) {
  for (const char* kernel : {"count_up", "count_up_as_range", "count_up_odd"}) {
    gpu_checks("32").expand_keeps_the_order(kernel);
  }
}

TEST_F(OnDevice, ARangeLargerThanTheMemoryStreamsThrough) {
  constexpr std::size_t kMemory = 1 << 17;
  const auto stream = std::make_shared<cuda::Stream>(std::make_shared<cuda::Gpu>(0, kMemory));
  gpu_checks("128", stream).expand_keeps_the_order("count_up_as_range", kMemory / sizeof(Item) + 1);
}

TEST_F(OnDevice, PerParentSeesWholeFamiliesUnderEveryStrategy) {
  for (const char* setting :
       {"binning=none", "binning=sorted", "binning=geometric", "binning=exact", "binning=windowed",
        "balancing=static", "balancing=equal_cost", "balancing=merge_path"}) {
    for (const bool merged : {false, true}) {
      gpu_checks("64").per_parent_sees_whole_families(merged, setting);
    }
  }
}

TEST_F(OnDevice, AnArrayStageMaySeeWholeFamilies) {
  gpu_checks().an_array_stage_sees_whole_families();
}

TEST_F(OnDevice, ColumnsAndArenasReachTheirReadersWhereverEachModuleRuns) {
  for (unsigned on_cpu = 0; on_cpu < 16; ++on_cpu) {
    gpu_checks("32").columns_reach_their_readers(on_cpu);
  }
}

TEST_F(OnDevice, AnArenaStaysWholeWhenTheGpuAppendsInTheMiddleOfAFiringOnTheCpu) {
  // With this little memory, a module on the GPU fires before the batch ends.
  const auto stream = std::make_shared<cuda::Stream>(std::make_shared<cuda::Gpu>(0, 1 << 18));
  for (const unsigned on_cpu : {0b0011, 0b1011, 0b0101}) {
    Checks checks = gpu_checks("32", stream);
    checks.columns_reach_their_readers(on_cpu);
    EXPECT_GT(checks.report.modules.at(on_cpu == 0b0101 ? 1 : 2).counters.firings, 2);
  }
}

TEST_F(OnDevice, TheFaultsOfAStageAreErrors) { gpu_checks().faults_are_errors(); }

}  // namespace
}  // namespace weft::testing::stages
