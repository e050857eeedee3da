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

struct Workload {
  std::span<const std::uint64_t> cost_before;  ///< of each item, and last the total
  std::size_t workers = 1;
  std::uint64_t grain = 1;  ///< the least cost that is worth a task

  constexpr std::size_t items() const { return cost_before.size() - 1; }
  constexpr std::uint64_t cost() const { return cost_before.back(); }

  /// As many shares as wanted, if there is the work for them.
  constexpr std::size_t shares(std::size_t wanted) const {
    return std::clamp<std::uint64_t>(cost() / grain, 1, wanted);
  }
};

/// A place in the sequence: `cost_within` into the item at `position`.
struct Cut {
  std::size_t position = 0;
  std::uint64_t cost_within = 0;

  bool operator==(const Cut&) const = default;
};

/// Share i runs from cut i to cut i + 1.
using Cuts = std::vector<Cut>;

/// Where one of `shares` equal parts of `total` starts.
constexpr std::uint64_t start_of(std::size_t share, std::size_t shares, std::uint64_t total) {
  return total / shares * share + total % shares * share / shares;
}

/// For shares of about equal cost, cut between items.
constexpr Cut cut_by_cost(const Workload& work, std::size_t share, std::size_t shares) {
  const std::uint64_t start = start_of(share, shares, work.cost());
  return {first_where(std::size_t{0}, work.cost_before.size(),
                      [&](std::size_t i) { return work.cost_before[i] >= start; })};
}

/// Shares beyond those that the work is worth are empty.
template <class Strategy>
constexpr Cut cut_before(std::size_t share, const Strategy& strategy, const Workload& work) {
  const std::size_t shares = work.shares(strategy.most_shares(work.workers));
  if (share == 0) return {};
  return share < shares ? strategy.cut(work, share, shares) : Cut{work.items()};
}

template <class Strategy>
Cuts cuts_of(const Strategy& strategy, const Workload& work) {
  Cuts cuts(work.shares(strategy.most_shares(work.workers)) + 1);
  for (std::size_t i = 0; i < cuts.size(); ++i) cuts[i] = cut_before(i, strategy, work);
  return cuts;
}

}  // namespace weft::balancing
