#include "cuda/digests.hpp"
#include "cuda/on_device.hpp"

namespace weft::testing::stages {
namespace {

// One more launch puts the last module's outputs in one array for the host.
constexpr std::uint64_t kLaunchesForOutput = 1;

TEST_F(OnDevice, ABatchTakesALaunchForEachModuleAndTwoWaitsAndNoAllocation) {
  for (const bool merged : {false, true}) {
    const Digests graph(merged);
    const GpuTraffic traffic = graph.compare();
    EXPECT_EQ(traffic.launches, graph.design.modules.size() + kLaunchesForOutput);
    EXPECT_LE(traffic.waits, 2);
    EXPECT_EQ(traffic.allocations, 0);
  }
}

TEST_F(OnDevice, OutputsOutliveTheirGraphWhileTheirOwnerIsHeld) {
  Checks checks(Settings{{"device", "gpu"}});
  add_gpu_stages(checks.registry);
  const std::vector<Item> first{{0, 0, 1}, {0, 1, 2}};
  std::span<const Item> outputs;
  std::shared_ptr<const void> owner;
  {
    Graph<Item, Item> graph(checks.alone("drop_thirds"), checks.registry);
    outputs = graph.run(first);
    owner = graph.owner_of_outputs();
    graph.run(std::vector<Item>{{5, 0, 4}, {5, 1, 7}});
  }
  ASSERT_NE(owner, nullptr);
  EXPECT_TRUE(std::ranges::equal(outputs, first));
}

TEST_F(OnDevice, ModulesJoinedByFusedLinksRunInOneLaunch) {
  Digests graph(false);
  graph.design.set("b.link=fused").set("z.link=fused");
  EXPECT_EQ(graph.compare().launches, 1 + kLaunchesForOutput);
}

TEST_F(OnDevice, AFusedLinkThatWouldDivideAFamilyBecomesAQueue) {
  Digests graph(false);
  graph.design.set("b.link=fused").set("z.link=fused");
  std::ranges::fill(graph.numbers, 7);
  EXPECT_GT(graph.compare().launches, 1 + kLaunchesForOutput);
}

TEST_F(OnDevice, MergedLinksThatAreOutOfOrderAreSorted) {
  Digests graph(true);
  std::ranges::reverse(graph.numbers);
  graph.compare();
}

TEST_F(OnDevice, PoolsThatOverflowLoseNothing) {
  // The first queue alone has 94 KB of items, and a pool starts with 1/16 of the memory.
  constexpr std::size_t kMemory = 1400 << 10;
  for (const bool merged : {false, true})
    Digests(merged).compare(
        std::make_shared<cuda::Stream>(std::make_shared<cuda::Gpu>(0, kMemory)));
}

}  // namespace
}  // namespace weft::testing::stages
