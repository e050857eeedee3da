#pragma once

#include <string_view>

#include <weft/strategies/compaction/lane_set.hpp>

namespace weft::compaction {

/// A finished lane takes the next item at once, while the other lanes run on.
struct Refill {
  static constexpr std::string_view kName = "refill";

  template <LaneSet Set>
  constexpr void operator()(Set& set) const {
    LaneMask live = set.fill(first_lanes(Set::kLanes));
    while (live != 0) {
      if (const LaneMask finished = set.step(live)) live = (live & ~finished) | set.fill(finished);
    }
  }
};

}  // namespace weft::compaction
