#pragma once

#include <span>
#include <string>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

/// Returns the page that `tuner report` writes: HTML that has no script and fetches nothing.
std::string report_of(std::span<const Study> studies);

}  // namespace weft::tuner
