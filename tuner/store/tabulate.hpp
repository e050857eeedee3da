#pragma once

#include <optional>
#include <span>
#include <string>

#include <weft/select/table.hpp>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

/// Builds the predictor's table from studies that share one Setup. The table's designs are `usual`
/// (the default point's line of settings), and then each point that was a study's winner or its
/// first trial. A study gives a row for each thread count and SIMD target under which `usual` was
/// in the finals and another point was measured. The row's times are those that the verdict
/// supports, so it shows no gain that was not confirmed. Returns nullopt if there is no such row.
std::optional<Table> tabulate(std::span<const Study> studies, const std::string& usual);

}  // namespace weft::tuner
