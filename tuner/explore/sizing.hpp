// Sizes a generated input, so that a trial times the kernel and not the waking of its threads.
#pragma once

#include <optional>
#include <span>

#include "tuner/explore/search_options.hpp"
#include "tuner/explore/subject.hpp"

namespace weft::tuner {

/// Returns the input at the size that it has among `studies` of the subject, if it has one.
std::optional<Input> sized_as_before(const Subject& subject, const Input& input,
                                     std::span<const Study> studies);

/// Returns the input, enlarged if it allows that until the default point takes a few milliseconds.
Input sized_by_timing(const Subject& subject, Input input, const SearchOptions& options);

}  // namespace weft::tuner
