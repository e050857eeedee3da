// Registers the modules that cut seeds from reads, look them up and list their hits.
#pragma once

#include <weft/core/registry.hpp>

namespace gpualign {

void add_seeding(weft::Registry& registry);
void add_hit_enumeration(weft::Registry& registry);
void add_thorough_seeds(weft::Registry& registry);

}  // namespace gpualign
