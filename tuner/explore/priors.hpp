#pragma once

#include <span>
#include <vector>

#include "tuner/explore/live_space.hpp"

namespace weft::tuner {

/// Returns the priors for a search: one from each of the few `others` that are most similar to
/// `study`, and one from the design's `prefer` clauses, if it has any. The other studies may be of
/// another build, machine or version of the design, since their costs only guide the search and are
/// never taken as results. `space` must outlive the priors.
std::vector<Prior> priors_for(const LiveSpace& space, const Study& study,
                              std::span<const Study> others);

}  // namespace weft::tuner
