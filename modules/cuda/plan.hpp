// Binning and balancing on the GPU, by the same strategies as on the CPU. A crew (a warp or a
// block: see teams.hpp) takes the place of each CPU thread. Only `counters` waits for the GPU.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include <weft/core/counters.hpp>
#include <weft/core/portable.hpp>
#include <weft/cuda/launch.hpp>
#include <weft/cuda/primitives.hpp>

namespace weft::cuda {

/// Counters that all crews of a launch update. Their types are those that CUDA's atomics take.
struct Progress {
  unsigned shares_taken;
  unsigned long long useful_lane_steps;
  unsigned long long total_lane_steps;
};

/// The view of a Plan that device code uses.
struct Work {
  const ItemIndex* order;     ///< null if the items keep their input order
  const std::uint64_t* keys;  ///< each position's bin key, ascending; null if there is one bin
  std::span<const std::uint32_t> cuts;
  Progress* progress;

  WEFT_DEVICE ItemIndex item_at(std::uint32_t position) const {
    return order == nullptr ? position : order[position];
  }

  /// Calls `visit(begin, end)` for each range of positions that lie in one bin, in every share that
  /// the team's crew takes. Crew number i starts with share i, and takes any further shares from a
  /// common queue.
  template <class Team, class Visit>
  WEFT_DEVICE void for_each_run(Team& team, Visit visit) const {
    const unsigned crews = gridDim.x * (blockDim.x / team.crew_size());
    const bool leads = threadIdx.x % team.crew_size() == 0;
    for (std::size_t share = thread_in_grid() / team.crew_size(); share + 1 < cuts.size();) {
      const std::uint32_t last = cuts[share + 1];
      if (cuts[share] == cuts.back()) return;
      for (std::uint32_t begin = cuts[share], end = last; begin < last; begin = end) {
        if (keys != nullptr) {
          end = first_where(begin, last, [&](std::uint32_t at) { return keys[at] > keys[begin]; });
        }
        visit(begin, end);
      }
      share = crews + team.crew_max(leads ? atomicAdd(&progress->shares_taken, 1U) : 0);
    }
  }

  /// Adds useful and total lane steps to the launch's counters. Any thread may call it.
  WEFT_DEVICE void count(std::uint64_t useful, std::uint64_t total) const {
    atomicAdd(&progress->useful_lane_steps, static_cast<unsigned long long>(useful));
    atomicAdd(&progress->total_lane_steps, static_cast<unsigned long long>(total));
  }
};

class Plan {
 public:
  /// Both arrays are on the GPU.
  struct ItemsToPlan {
    std::size_t size = 0;
    const Shape* shapes = nullptr;     ///< for each item; if null, all items have equal cost
    const ItemIndex* items = nullptr;  ///< if null, the items are 0, 1, 2, ...
  };

  struct Crews {
    std::size_t count = 1;
    std::uint64_t grain = 1;  ///< the minimum cost of a share, unless the schedule sets one
    unsigned together = 1;    ///< shares start at multiples of this many items
  };

  Plan(Stream& stream, ItemsToPlan batch, const Schedule& schedule, Crews crews);

  Work work() const;

  /// Waits for the kernel, and returns what it counted.
  Counters counters() const;

 private:
  Stream& stream_;
  ItemsToPlan batch_;
  KeyedItems bins_;
  Array<std::uint32_t> cuts_;
  Array<Progress> progress_;
};

}  // namespace weft::cuda
