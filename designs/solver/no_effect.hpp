// Some settings are valid but change nothing: the binning of a kernel whose items' sizes are not
// known beforehand, and the GPU block size of a module on the CPU. A file may list them, but timing
// each of their alternates would only time the same code again.
#pragma once

#include <span>

#include <weft_designs/solver/facts.hpp>
#include <weft_designs/solver/point.hpp>

namespace weft::designs {

/// The points at which each parameter of the module that has no effect is at its first alternate.
/// A parameter keeps all its alternates if a clause, an exclusion or another parameter depends on
/// it.
Set distinct_points(std::size_t module, const Outline& outline, const Axes& axes, Diagrams& sets);

/// Returns the point, with the default point's value for each setting that has no effect there.
Point with_defaults_where_no_effect(Point point, const Point& defaults, const Outline& outline,
                                    std::span<const Axis> axes);

}  // namespace weft::designs
