#pragma once

#include <optional>
#include <span>
#include <string>

#include <weft/select/table.hpp>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

/// The predictor's table, from studies of one setup. Its designs are `usual`, and then each that
/// won or came first somewhere. A study gives a row for each number of threads and SIMD target
/// under which it measured `usual` and another point. Nothing, if there is no such row.
std::optional<Table> tabulate(std::span<const Study> studies, const std::string& usual);

}  // namespace weft::tuner
