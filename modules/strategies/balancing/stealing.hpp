#pragma once

#include <string_view>

#include <weft/core/parameter.hpp>
#include <weft/strategies/balancing/shares.hpp>

namespace weft::balancing {

/// More shares than workers, so that an idle worker can steal from a busy one. It copes with costs
/// that are unknown or misjudged, and pays with a partial vector at the end of each share.
struct Stealing {
  static constexpr std::string_view kName = "stealing";
  std::size_t shares = 8;  ///< for each worker

  void parameters(auto&& visit) { visit(Parameter{"shares", 2, 1024}, shares); }

  Cuts operator()(const Workload& work) const {
    return cut_by_cost(work, work.shares(work.workers == 1 ? 1 : work.workers * shares));
  }
};

}  // namespace weft::balancing
