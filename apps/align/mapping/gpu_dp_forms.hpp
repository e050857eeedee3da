// The GPU forms of the stages with a DP kernel. They are built apart from the other stages, so that
// the emulator can optimise their inner loops without the cost of optimising the rest.
#pragma once

#include <type_traits>

#include <weft/core/registry.hpp>

#include "align/extension/pair_alignment.hpp"

namespace gpualign {

template <class S>
inline constexpr bool kIsDpStage = std::is_base_of_v<DpStage<Window, Placement>, S> ||
                                   std::is_base_of_v<DpStage<ChainPiece, ChainPiece>, S>;

void add_gpu_dp_forms(weft::Registry& registry);

}  // namespace gpualign
