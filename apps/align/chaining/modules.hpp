// Registers the modules that chain a long read's anchors and align the bases between them.
#pragma once

#include <weft/core/registry.hpp>

namespace gpualign {

void add_chaining(weft::Registry& registry);
void add_piece_alignment(weft::Registry& registry);

}  // namespace gpualign
