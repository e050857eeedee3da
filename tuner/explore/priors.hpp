#pragma once

#include <span>
#include <vector>

#include "tuner/explore/live_space.hpp"

namespace weft::tuner {

/// From the design's `prefer` clauses, if it has any, and from the few other studies that are most
/// like this one. Those may be of another build, machine or version of the design, since the search
/// believes none of their costs. The space must outlive them.
std::vector<Prior> priors_for(const LiveSpace& space, const Study& study,
                              std::span<const Study> others);

}  // namespace weft::tuner
