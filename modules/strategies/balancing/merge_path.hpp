#pragma once

#include <string_view>

#include <weft/strategies/balancing/shares.hpp>

namespace weft::balancing {

/// Equal shares of the path that takes one step for each unit of cost and one for each item's end.
/// A cut may fall inside an item, so neither one huge item nor a host of empty ones tips the scale.
struct MergePath {
  static constexpr std::string_view kName = "merge_path";

  Cuts operator()(const Workload& work) const {
    const auto steps_before = [&](const std::uint64_t& cost) {
      return cost + static_cast<std::size_t>(&cost - work.cost_before.data());
    };
    return cut_evenly(
        work, work.cost() + work.items(), work.shares(work.workers), [&](std::uint64_t steps) {
          const auto item = std::ranges::upper_bound(work.cost_before, steps, {}, steps_before) - 1;
          return Cut{static_cast<std::size_t>(item - work.cost_before.begin()),
                     steps - steps_before(*item)};
        });
  }
};

}  // namespace weft::balancing
