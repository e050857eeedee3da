// Registers the modules that align a read to every window of the reference.
#pragma once

#include <weft/core/registry.hpp>

namespace gpualign {

void add_tiles(weft::Registry& registry);

}  // namespace gpualign
