// Balancing cuts a sequence of items into shares, each of which is one task for a thread.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace weft::balancing {

struct Workload {
  std::span<const std::uint64_t> cost_before;  ///< of each item, and last the total
  std::size_t workers = 1;
  std::uint64_t grain = 1;  ///< the least cost that is worth a task

  std::size_t items() const { return cost_before.size() - 1; }
  std::uint64_t cost() const { return cost_before.back(); }

  /// As many shares as wanted, if there is the work for them.
  std::size_t shares(std::size_t wanted) const {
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

/// Cuts `total` into equal parts, and asks `locate` where each inner boundary falls.
template <class Locate>
Cuts cut_evenly(const Workload& work, std::uint64_t total, std::size_t shares, Locate locate) {
  Cuts cuts{Cut{}};
  for (std::size_t share = 1; share < shares; ++share) {
    cuts.push_back(locate(total / shares * share + total % shares * share / shares));
  }
  cuts.push_back({work.items()});
  return cuts;
}

/// Shares of about equal cost, cut between items.
inline Cuts cut_by_cost(const Workload& work, std::size_t shares) {
  return cut_evenly(work, work.cost(), shares, [&](std::uint64_t cost) {
    const auto edge = std::ranges::lower_bound(work.cost_before, cost);
    return Cut{static_cast<std::size_t>(edge - work.cost_before.begin())};
  });
}

}  // namespace weft::balancing
