#pragma once

#include <weft_designs/solver/facts.hpp>

namespace weft::designs {

/// The points that one module's kernel can run, each just once: a parameter has a value exactly
/// where it exists and is listed. Throws, with the reason, if there are none, or if an alternate
/// that was written for this module is in none.
Set lawful_points(std::size_t module, const Outline& outline, const Axes& axes, Diagrams& sets);

}  // namespace weft::designs
