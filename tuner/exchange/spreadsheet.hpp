#pragma once

#include <span>
#include <string>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

/// Returns CSV with a row for each trial, and a column for each feature and parameter that occurs.
std::string spreadsheet_of(std::span<const Study> studies);

}  // namespace weft::tuner
