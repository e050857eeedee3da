#pragma once

#include <span>
#include <string>

#include <weft/select/machine.hpp>

#include "tuner/explore/subject.hpp"

namespace weft::tuner {

/// Returns the output of `tuner predict`: a line of settings for the input, and then comments that
/// give the reasons. If `input` is null, it uses the features that the user stated. `studies` must
/// have the subject's setup.
std::string predict(const Subject& subject, const Input* input, std::span<const Study> studies,
                    const Machine& machine);

}  // namespace weft::tuner
