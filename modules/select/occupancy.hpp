#pragma once

#include <cstddef>
#include <span>

#include <weft/strategies/schedule.hpp>

namespace weft {

/// The share of lane steps that would serve these items, with one in each of 4, 8 or 16 lanes.
double occupancy_of(ItemList items, std::span<const Shape> shapes, const Compaction& compaction,
                    std::size_t lanes);

}  // namespace weft
