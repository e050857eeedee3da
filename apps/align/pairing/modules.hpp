// Registers the modules that look for a read beside its mate.
#pragma once

#include <weft/core/registry.hpp>

namespace gpualign {

void add_mate_rescue(weft::Registry& registry);

}  // namespace gpualign
