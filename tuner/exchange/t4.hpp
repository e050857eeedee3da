// Writes results in T4, the JSON format that auto-tuners share.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

/// T4's name for each Outcome.
inline constexpr std::array<std::string_view, kOutcomes.size()> kInvalidities{
    "correct", "correctness", "runtime", "timeout", "compile", "constraints"};

/// Returns the study as T4 JSON, with one result for each trial of Study::standings.
std::string t4_of(const Study& study);

}  // namespace weft::tuner
