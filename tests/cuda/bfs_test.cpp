#include <weft/pipeline/graph.hpp>

#include "cuda/on_device.hpp"
#include "support/plain_bfs.hpp"

namespace weft::testing {
namespace {

TEST_F(OnDevice, BreadthFirstSearchGivesOneTreeWhereverEachStageRuns) {
  Registry registry;
  bfs::add_kernels(registry);
  bfs::add_gpu_forms(registry);
  const bfs::Network network = bfs::power_law_network(500, 1500, 1);
  const std::vector<bfs::Arrival> expected = plain_bfs(network, 1);
  ASSERT_GT(expected.back().depth, 2);

  for (unsigned on_gpu = 1; on_gpu < 8; ++on_gpu) {  // a bit for each module
    Design design{
        .name = "bfs",
        .modules = {{"visit", "visit"}, {"follow", "follow_edges"}, {"drop", "drop_visited"}}};
    design.chain({"input", "visit.found", "output"}).chain({"visit.frontier", "follow", "drop"});
    design.feed_back("drop", "visit");
    for (std::size_t i = 0; i < 3; ++i) {
      if ((on_gpu >> i & 1) != 0) design.modules[i].settings["device"] = "gpu";
    }
    bfs::Search search{network};
    Graph<bfs::Arrival, bfs::Arrival> graph(design, registry, &search);
    EXPECT_TRUE(std::ranges::equal(graph.run(std::span(expected).first(1)), expected)) << on_gpu;
    const Report report = graph.report();
    for (std::size_t i = 0; i < 3; ++i) {
      const ModuleCounters& counters = report.modules.at(i).counters;
      EXPECT_EQ(counters.items_on_gpu, (on_gpu >> i & 1) * counters.lanes.items) << on_gpu;
    }
  }
}

}  // namespace
}  // namespace weft::testing
