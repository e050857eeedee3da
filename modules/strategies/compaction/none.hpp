#pragma once

#include <string_view>

#include <weft/strategies/compaction/lane_set.hpp>

namespace weft::compaction {

/// A finished lane is masked off, and idles until the whole vector is done.
struct None {
  static constexpr std::string_view kName = "none";

  template <LaneSet Set>
  constexpr void operator()(Set& set) const {
    while (LaneMask live = set.fill(first_lanes(Set::kLanes))) {
      while (live != 0) live &= ~set.step(live);
    }
  }
};

}  // namespace weft::compaction
