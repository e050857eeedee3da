#pragma once

#include <string_view>

#include <weft/strategies/balancing/shares.hpp>

namespace weft::balancing {

/// Gives each worker an equal part of the merge path, which has one step for each unit of cost and
/// one for each item's end. A cut may fall inside an item, so the workers stay balanced both with
/// one huge item and with many empty ones.
struct MergePath {
  static constexpr std::string_view kName = "merge_path";

  constexpr std::size_t max_shares(std::size_t workers) const { return workers; }
  constexpr Cut cut(const Problem& work, std::size_t share, std::size_t shares) const {
    const auto edges = work.cost_before;
    const std::uint64_t steps = start_of(share, shares, work.cost() + work.items());
    const auto is_ahead = [&](std::size_t item) { return edges[item] + item > steps; };
    const std::size_t item = first_where(std::size_t{0}, edges.size(), is_ahead) - 1;
    return {item, steps - edges[item] - item};
  }
};

}  // namespace weft::balancing
