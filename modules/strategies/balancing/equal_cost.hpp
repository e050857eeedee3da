#pragma once

#include <string_view>

#include <weft/strategies/balancing/shares.hpp>

namespace weft::balancing {

/// Gives each worker the same total cost, as nearly as whole items allow.
struct EqualCost {
  static constexpr std::string_view kName = "equal_cost";

  constexpr std::size_t max_shares(std::size_t workers) const { return workers; }
  constexpr Cut cut(const Problem& work, std::size_t share, std::size_t shares) const {
    return cut_by_cost(work, share, shares);
  }
};

}  // namespace weft::balancing
