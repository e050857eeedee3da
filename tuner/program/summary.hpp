#pragma once

#include <string>
#include <string_view>

#include "tuner/explore/tuning_session.hpp"

namespace weft::tuner {

/// Returns the report of a program's session: the points tried, the ranked finalists with their
/// intervals, and the verdict.
std::string program_summary(const TuningResult& result);

/// Returns the winner's settings in the order of the parameters, joined by `separator`.
std::string winner_text(const TuningResult& result, std::string_view separator);

}  // namespace weft::tuner
