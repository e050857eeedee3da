#pragma once

#include <string_view>

#include <weft/core/parameter.hpp>
#include <weft/strategies/balancing/shares.hpp>

namespace weft::balancing {

/// Makes more shares than there are workers, so that an idle worker can steal from a busy one. This
/// copes with costs that are unknown or misjudged, at the price of a partial vector at the end of
/// each share. On a GPU, persistent warps take the shares from one queue.
struct Stealing {
  static constexpr std::string_view kName = "stealing";
  std::size_t shares = 8;  ///< for each worker

  void parameters(auto&& visit) { visit(Parameter{"shares", 2, 1024}, shares); }

  constexpr std::size_t max_shares(std::size_t workers) const {
    return workers == 1 ? 1 : workers * shares;
  }
  constexpr Cut cut(const Problem& work, std::size_t share, std::size_t of) const {
    return cut_by_cost(work, share, of);
  }
};

}  // namespace weft::balancing
