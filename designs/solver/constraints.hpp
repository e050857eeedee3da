#pragma once

#include <weft_designs/solver/facts.hpp>

namespace weft::designs {

/// The points that one module's kernel can run, with no duplicates: a parameter has a value exactly
/// where it exists and is listed. Throws, with the reason, if there are none, or if an alternate
/// that was written for this module is in none.
Set valid_points(std::size_t module, const Outline& outline, const Axes& axes, Diagrams& sets);

}  // namespace weft::designs
