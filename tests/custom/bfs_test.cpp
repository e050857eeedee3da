#include <gtest/gtest.h>

#include <weft/pipeline/graph.hpp>
#include <weft_designs/load.hpp>

#include "support/plain_bfs.hpp"

namespace weft::testing {
namespace {

TEST(BreadthFirstSearch, GivesThePlainSearchsTreeUnderEveryDesign) {
  Registry registry;
  bfs::add_kernels(registry);
  const designs::Space space = designs::load(WEFT_SOURCE_DIR "/examples/bfs/bfs.design", registry);
  for (const std::uint64_t seed : {1, 2, 3}) {
    const bfs::Network network = bfs::power_law_network(5000, 10'000 * seed, seed);
    ASSERT_GT(network.starts[1], 100 * network.targets.size() / network.size());  // a hub
    const std::vector<bfs::Arrival> expected = plain_bfs(network, 7);
    ASSERT_GT(expected.back().depth, 3);
    for (const char* link : {"drop.link=queue", "drop.link=fused"}) {
      bfs::Search search{network};
      Graph<bfs::Arrival, bfs::Arrival> graph(space.design({link}), registry, &search);
      EXPECT_TRUE(std::ranges::equal(graph.run(std::span(expected).first(1)), expected)) << link;
    }
  }
}

}  // namespace
}  // namespace weft::testing
