#pragma once

#include <string_view>

#include <weft/strategies/balancing/shares.hpp>

namespace weft::balancing {

/// The same number of items for each worker, whatever they cost.
struct Static {
  static constexpr std::string_view kName = "static";

  Cuts operator()(const Workload& work) const {
    return cut_evenly(work, work.items(), work.shares(work.workers),
                      [](std::uint64_t items) { return Cut{items}; });
  }
};

}  // namespace weft::balancing
