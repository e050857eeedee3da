#pragma once

#include <span>

#include "cloud.hpp"

namespace weft::bench {

/// The kernel of examples/cloud, written directly in Highway with nothing of Weft's.
void walk_in_highway(std::span<const std::uint32_t> seeds, std::span<cloud::Fate> fates,
                     bool refill);

}  // namespace weft::bench
