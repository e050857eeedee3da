#include "bfs.hpp"

#include <cmath>
#include <numeric>
#include <random>
#include <utility>

#include <weft/pipeline/cpu_executor.hpp>

namespace bfs {

Network power_law_network(Vertex vertices, std::size_t edges, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  // Vertex v is drawn with a probability in proportion to v^(-3/4).
  const auto draw = [&] {
    const double unit = static_cast<double>(random() >> 11) * 0x1p-53;
    return static_cast<Vertex>(std::pow(unit, 4) * vertices);
  };
  std::vector<std::pair<Vertex, Vertex>> pairs(edges);
  for (auto& pair : pairs) pair = {draw(), draw()};
  std::ranges::sort(pairs);

  Network network{.starts = std::vector<std::uint64_t>(std::size_t{vertices} + 1)};
  for (const auto& [source, target] : pairs) {
    ++network.starts[source + 1];
    network.targets.push_back(target);
  }
  std::partial_sum(network.starts.begin(), network.starts.end(), network.starts.begin());
  return network;
}

void add_kernels(weft::Registry& registry) {
  registry.add("visit", weft::stage_entry<Visit>())
      .add("follow_edges", weft::stage_entry<FollowEdges>())
      .add("drop_visited", weft::stage_entry<DropVisited>());
}

}  // namespace bfs
