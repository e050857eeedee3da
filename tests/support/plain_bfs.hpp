#pragma once

#include <algorithm>
#include <vector>

#include "bfs.hpp"

namespace weft::testing {

/// The search tree that examples/bfs must give: level by level, and each level by vertex.
inline std::vector<bfs::Arrival> plain_bfs(const bfs::Network& network, bfs::Vertex source) {
  std::vector<bfs::Arrival> tree{{source, source, 0}};
  std::vector<bool> visited(network.size());
  visited[source] = true;
  for (std::size_t begin = 0, end = 1; begin < end; begin = end, end = tree.size()) {
    for (std::size_t i = begin; i < end; ++i) {
      const auto [vertex, from, depth] = tree[i];
      for (auto edge = network.starts[vertex]; edge < network.starts[vertex + 1]; ++edge) {
        const bfs::Vertex target = network.targets[edge];
        if (!visited[target]) tree.push_back({target, vertex, depth + 1});
        visited[target] = true;
      }
    }
    std::ranges::sort(std::span(tree).subspan(end), {}, &bfs::Arrival::parent);
  }
  return tree;
}

}  // namespace weft::testing
