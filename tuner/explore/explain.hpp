#pragma once

#include <span>
#include <string>

#include "tuner/explore/tuning_session.hpp"

namespace weft::tuner {

/// Returns the report of a session: the ranked finalists, whether the winner beats the baseline,
/// the parameters that mattered, and what to try next.
std::string explain(const TuningResult& result);

/// Returns a shorter report of several sessions, with a line for each input.
std::string summarise(std::span<const TuningResult> results);

}  // namespace weft::tuner
