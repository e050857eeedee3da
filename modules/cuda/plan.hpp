// Binning and balancing on the GPU, by the strategies that the CPU uses, with a crew in the place
// of each thread. Nothing here waits for the GPU but `counters`.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include <weft/core/counters.hpp>
#include <weft/core/portable.hpp>
#include <weft/cuda/launch.hpp>
#include <weft/cuda/primitives.hpp>

namespace weft::cuda {

/// What the crews of a launch count together. These are the types that atomics take.
struct Progress {
  unsigned shares_taken;
  unsigned long long useful_lane_steps;
  unsigned long long total_lane_steps;
};

/// A plan, as a kernel sees it.
struct Work {
  const ItemIndex* order;     ///< null if the items stay as they came
  const std::uint64_t* keys;  ///< at each position, rising; null if there is one bin
  std::span<const std::uint32_t> cuts;
  Progress* progress;

  WEFT_DEVICE ItemIndex item_at(std::uint32_t position) const {
    return order == nullptr ? position : order[position];
  }

  /// Calls `visit(begin, end)` for each stretch of one bin in the shares of the team's crew. A
  /// crew's first share is its own; if there are more, it takes them from the queue.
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

  /// Any thread may add its part.
  WEFT_DEVICE void count(std::uint64_t useful, std::uint64_t total) const {
    atomicAdd(&progress->useful_lane_steps, static_cast<unsigned long long>(useful));
    atomicAdd(&progress->total_lane_steps, static_cast<unsigned long long>(total));
  }
};

class Plan {
 public:
  /// Both arrays are on the GPU.
  struct Batch {
    std::size_t size = 0;
    const Shape* shapes = nullptr;     ///< for each item; without them, items count as alike
    const ItemIndex* items = nullptr;  ///< without them, the numbers from 0
  };

  struct Crews {
    std::size_t count = 1;
    std::uint64_t grain = 1;  ///< unless the schedule has one
    unsigned together = 1;    ///< shares start at multiples of it
  };

  Plan(Stream& stream, Batch batch, const Schedule& schedule, Crews crews);

  Work work() const;

  /// Waits for the kernel.
  Counters counters() const;

 private:
  Stream& stream_;
  Batch batch_;
  KeyedItems bins_;
  Array<std::uint32_t> cuts_;
  Array<Progress> progress_;
};

}  // namespace weft::cuda
