#pragma once

#include <span>
#include <string>
#include <vector>

#include "tuner/explore/tuning_session.hpp"

namespace weft::tuner {

/// If noise may hide a gain in any of the results, returns a paragraph that says so and names the
/// flags that would help. Otherwise returns an empty string. `other_remedies` are further lines.
std::string noise_advice(std::span<const TuningResult> results,
                         std::vector<std::string> other_remedies);

}  // namespace weft::tuner
