#pragma once

#include <array>
#include <string>
#include <string_view>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

/// T4's name for each Outcome.
inline constexpr std::array<std::string_view, kOutcomes.size()> kInvalidities{
    "correct", "correctness", "runtime", "timeout", "compile", "constraints"};

/// A result for each point of the study, from its standing trial.
std::string t4_of(const Study& study);

}  // namespace weft::tuner
