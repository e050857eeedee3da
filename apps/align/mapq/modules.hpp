// Registers the module that chooses each read's alignment and gives it a mapping quality.
#pragma once

#include <weft/core/registry.hpp>

namespace gpualign {

void add_choice(weft::Registry& registry);

}  // namespace gpualign
