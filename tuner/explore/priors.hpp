#pragma once

#include <span>
#include <vector>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

/// Returns a prior from each of the few `others` that are most similar to `study`. They may be of
/// another build, machine or version of the design, since their costs only guide the search and are
/// never taken as results. A trial whose value for a parameter is not in `space` gets the value
/// from `fallbacks`, if that has one.
std::vector<Prior> priors_from(std::span<const Study> others, const Study& study,
                               const SearchSpace& space, const Settings& fallbacks = {});

}  // namespace weft::tuner
