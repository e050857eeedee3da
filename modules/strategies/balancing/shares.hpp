// Balancing cuts a sequence of items into shares, each of which is one task for a thread or a warp.
// A strategy says how many shares there are, and where any one of them starts, so that a GPU can
// find all the cuts at once.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include <weft/core/portable.hpp>

namespace weft::balancing {

struct Problem {
  std::span<const std::uint64_t> cost_before;  ///< prefix sums of the costs; the last is the total
  std::size_t workers = 1;
  std::uint64_t grain = 1;  ///< the minimum cost that justifies a task

  constexpr std::size_t items() const { return cost_before.size() - 1; }
  constexpr std::uint64_t cost() const { return cost_before.back(); }

  /// Returns `wanted`, or fewer if the shares would cost less than `grain` each, but at least 1.
  constexpr std::size_t shares(std::size_t wanted) const {
    return std::clamp<std::uint64_t>(cost() / grain, 1, wanted);
  }
};

/// A boundary between two shares. It lies `cost_within` units into the item at `position`.
struct Cut {
  std::size_t position = 0;
  std::uint64_t cost_within = 0;

  bool operator==(const Cut&) const = default;
};

/// Share i runs from cut i to cut i + 1.
using Cuts = std::vector<Cut>;

/// Divides `total` into `shares` equal parts, and returns where part number `share` starts.
constexpr std::uint64_t start_of(std::size_t share, std::size_t shares, std::uint64_t total) {
  return total / shares * share + total % shares * share / shares;
}

/// Returns the start of a share, when shares have about equal cost and no item is divided.
constexpr Cut cut_by_cost(const Problem& work, std::size_t share, std::size_t shares) {
  const std::uint64_t start = start_of(share, shares, work.cost());
  return {first_where(std::size_t{0}, work.cost_before.size(),
                      [&](std::size_t i) { return work.cost_before[i] >= start; })};
}

/// Returns the start of a share. If there is too little work for all the strategy's shares, the
/// surplus ones are empty.
template <class Strategy>
constexpr Cut cut_before(std::size_t share, const Strategy& strategy, const Problem& work) {
  const std::size_t shares = work.shares(strategy.max_shares(work.workers));
  if (share == 0) return {};
  return share < shares ? strategy.cut(work, share, shares) : Cut{work.items()};
}

template <class Strategy>
Cuts cuts_of(const Strategy& strategy, const Problem& work) {
  Cuts cuts(work.shares(strategy.max_shares(work.workers)) + 1);
  for (std::size_t i = 0; i < cuts.size(); ++i) cuts[i] = cut_before(i, strategy, work);
  return cuts;
}

}  // namespace weft::balancing
