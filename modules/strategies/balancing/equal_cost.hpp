#pragma once

#include <string_view>

#include <weft/strategies/balancing/shares.hpp>

namespace weft::balancing {

/// The same cost for each worker, as nearly as whole items allow.
struct EqualCost {
  static constexpr std::string_view kName = "equal_cost";

  Cuts operator()(const Workload& work) const {
    return cut_by_cost(work, work.shares(work.workers));
  }
};

}  // namespace weft::balancing
