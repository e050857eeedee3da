// Breadth-first search, as three stages in a loop. Each round of the loop is one level of the
// search. The stages are written once, and run on the CPU and on a GPU.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include <weft/pipeline/stage_shapes.hpp>

namespace bfs {

using Vertex = std::uint32_t;

/// A directed graph. The edges of vertex v lead to targets[starts[v]] ... targets[starts[v+1] - 1].
struct Network {
  std::vector<std::uint64_t> starts{0};
  std::vector<Vertex> targets;

  std::size_t size() const { return starts.size() - 1; }
};

/// A random graph whose degrees follow a power law: a few vertices have most of the edges.
Network power_law_network(Vertex vertices, std::size_t edges, std::uint64_t seed);

inline constexpr std::uint32_t kUnvisited = UINT32_MAX;

/// The context of one search. The network must not change, and must outlive the weft::Graph and any
/// cuda::Gpu that was passed to it.
struct Search {
  const Network& network;
  std::vector<std::uint32_t> depths = std::vector<std::uint32_t>(network.size(), kUnvisited);
};

/// A way to reach a vertex. A search starts from an Arrival{source, source, 0}.
struct Arrival {
  Vertex parent;  ///< the vertex that is reached, under the name by which PerParent groups items
  Vertex from;
  std::uint32_t depth;

  bool operator==(const Arrival&) const = default;
};

/// Takes all of a round's arrivals at one vertex. If the vertex is new, it keeps the arrival from
/// the lowest vertex, so that the search tree does not depend on the order of the arrivals.
struct Visit : weft::PerParent<Arrival, weft::Channel<Arrival, "found">,
                               weft::Channel<Arrival, "frontier">> {
  using Context = Search;

  std::span<std::uint32_t> depths;

  Visit(Search& search, auto& memory) : depths(memory.update(std::span(search.depths))) {}

  WEFT_PORTABLE void operator()(weft::FamilyOf<Arrival> arrivals, weft::ScratchSpace& /*scratch*/,
                                auto& found, auto& frontier) const {
    Arrival first = arrivals.elements.front();
    if (depths[first.parent] != kUnvisited) return;
    depths[first.parent] = first.depth;
    for (const Arrival& other : arrivals.elements) first.from = std::min(first.from, other.from);
    found(first);
    frontier(first);
  }
};

/// The arrivals along the edges that leave one vertex.
struct Edges {
  Arrival origin;
  std::span<const Vertex> targets;

  constexpr std::size_t size() const { return targets.size(); }
  constexpr Arrival operator[](std::size_t i) const {
    return {targets[i], origin.parent, origin.depth + 1};
  }
};

/// Returns a range, so a GPU has a thread for each edge, and no thread gets all those of a hub.
struct FollowEdges : weft::Expand<Arrival, weft::Channel<Arrival>> {
  using Context = Search;

  std::span<const std::uint64_t> starts;
  std::span<const Vertex> targets;

  FollowEdges(const Search& search, auto& memory)
      : starts(memory.resident(std::span(search.network.starts))),
        targets(memory.resident(std::span(search.network.targets))) {}

  constexpr Edges operator()(const Arrival& arrival) const {
    const std::uint64_t first = starts[arrival.parent];
    return {arrival, targets.subspan(first, starts[arrival.parent + 1] - first)};
  }
};

/// Drops the arrivals at vertices of earlier rounds, which keeps the next round smaller. `Visit`
/// may not yet have marked all the vertices of this round, so arrivals at those are always kept.
struct DropVisited : weft::Map<Arrival, weft::Channel<Arrival>> {
  using Context = Search;

  std::span<const std::uint32_t> depths;

  DropVisited(const Search& search, auto& memory) : depths(memory.read(std::span(search.depths))) {}

  constexpr void operator()(const Arrival& arrival, auto& emit) const {
    if (depths[arrival.parent] >= arrival.depth - 1) emit(arrival);
  }
};

void add_kernels(weft::Registry& registry);

/// Lets the stages run on a GPU. The library bfs_gpu defines it.
void add_gpu_forms(weft::Registry& registry);

}  // namespace bfs
