#pragma once

#include <string_view>

#include <weft/core/parameter.hpp>
#include <weft/core/portable.hpp>
#include <weft/strategies/compaction/lane_set.hpp>

namespace weft::compaction {

/// A vector runs until the fraction of its lanes that are live falls under `below`. Its unfinished
/// items are then packed with those of other vectors, which brings the long-running items together.
/// If a lane's state is too large to move, the unfinished items stay, and new items fill the free
/// lanes.
struct Repack {
  static constexpr std::string_view kName = "repack";
  double below = 0.5;

  void parameters(auto&& visit) { visit(Parameter{"below", 0, 1, false}, below); }

  template <LaneSet Set>
  constexpr void operator()(Set& set) const {
    const double min_live = below * Set::kLanes;
    LaneMask live = 0;
    while ((live |= set.fill(first_lanes(Set::kLanes) & ~live)) != 0) {
      do {
        live &= ~set.step(live);
      } while (live != 0 && (count_ones(live) >= min_live || !set.waiting()));
      if constexpr (MovableLaneSet<Set>) {
        set.park(live);
        live = 0;
      }
    }
  }
};

}  // namespace weft::compaction
