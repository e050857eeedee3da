#pragma once

#include <cstddef>
#include <span>

#include <weft/strategies/schedule.hpp>

namespace weft {

/// Returns the fraction of lane steps that would be useful if these items ran one to a lane, under
/// `compaction`, in a vector of 4, 8 or 16 lanes.
double occupancy_of(ItemList items, std::span<const Shape> shapes, const Compaction& compaction,
                    std::size_t lanes);

}  // namespace weft
