#pragma once

#include <cstddef>
#include <span>

#include <weft/strategies/schedule.hpp>

namespace weft {

struct LaneUse {
  Counters counters;
  std::size_t stops;  ///< the times that the vector leaves its loop, because some item has finished
};

/// Simulates these items running one to a lane, under `compaction`. `lanes` is a power of two from
/// 2 to 64.
LaneUse simulate_lanes(ItemList items, std::span<const Shape> shapes, const Compaction& compaction,
                       std::size_t lanes);

}  // namespace weft
