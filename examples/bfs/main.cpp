#include <cstdio>
#include <vector>

#include <weft/pipeline/graph.hpp>
#include <weft_designs/load.hpp>

#include "bfs.hpp"

int main() try {
  const bfs::Network network = bfs::power_law_network(100'000, 1'000'000, 1);

  weft::Registry kernels;
  bfs::add_kernels(kernels);
  bfs::Search search{network};
  weft::Graph<bfs::Arrival, bfs::Arrival> graph(weft::designs::load("bfs.design", kernels).design(),
                                                kernels, &search);
  const std::vector<bfs::Arrival> sources{{0, 0, 0}};
  const std::span<bfs::Arrival> tree = graph.run(sources);

  std::printf("%zu of %zu vertices lie within %u edges of vertex 0\n", tree.size(), network.size(),
              tree.back().depth);
} catch (const weft::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
