#pragma once

#include <string>

#include "tuner/explore/tuning_session.hpp"

namespace weft::tuner {

/// Returns a table of the finalists, and the verdict. There must be at least one finalist.
std::string ranking_of(const TuningResult& result);

}  // namespace weft::tuner
