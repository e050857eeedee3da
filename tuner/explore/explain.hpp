#pragma once

#include <span>
#include <string>

#include "tuner/explore/tuning_session.hpp"

namespace weft::tuner {

/// The finalists in rank, the verdict, the parameters that mattered, and what to try next.
std::string explain(const Finding& finding);

/// A line for each input.
std::string summarise(std::span<const Finding> findings);

}  // namespace weft::tuner
