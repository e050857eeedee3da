#pragma once

#include <string_view>

#include <weft/strategies/balancing/shares.hpp>

namespace weft::balancing {

/// Gives each worker the same number of items, whatever they cost.
struct Static {
  static constexpr std::string_view kName = "static";

  constexpr std::size_t max_shares(std::size_t workers) const { return workers; }
  constexpr Cut cut(const Problem& work, std::size_t share, std::size_t shares) const {
    return {start_of(share, shares, work.items())};
  }
};

}  // namespace weft::balancing
