#pragma once

#include <span>
#include <string>

#include <weft/select/machine.hpp>

#include "tuner/explore/subject.hpp"

namespace weft::tuner {

/// A line of settings for the input, and then comments that give the reasons. Without an input, it
/// goes by the features that the user has stated. `studies` are of the subject's setup.
std::string predict(const Subject& subject, const Input* input, std::span<const Study> studies,
                    const Machine& machine);

}  // namespace weft::tuner
