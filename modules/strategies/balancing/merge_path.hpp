#pragma once

#include <string_view>

#include <weft/strategies/balancing/shares.hpp>

namespace weft::balancing {

/// Equal shares of the path that takes one step for each unit of cost and one for each item's end.
/// A cut may fall inside an item, so neither one huge item nor a host of empty ones tips the scale.
struct MergePath {
  static constexpr std::string_view kName = "merge_path";

  constexpr std::size_t most_shares(std::size_t workers) const { return workers; }
  constexpr Cut cut(const Workload& work, std::size_t share, std::size_t shares) const {
    const auto edges = work.cost_before;
    const auto position = [&](const std::uint64_t& edge) { return std::size_t(&edge - &edges[0]); };
    const std::uint64_t steps = start_of(share, shares, work.cost() + work.items());
    const auto is_passed = [&](const std::uint64_t& edge) {
      return edge + position(edge) <= steps;
    };
    const std::uint64_t& edge = std::partition_point(edges.begin(), edges.end(), is_passed)[-1];
    return {position(edge), steps - edge - position(edge)};
  }
};

}  // namespace weft::balancing
