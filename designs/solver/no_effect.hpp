// Some settings are valid but change nothing: the binning of a kernel whose items' sizes are not
// known beforehand, and the GPU block size of a module on the CPU. A file may list them, but timing
// each of their alternates would only time the same code again.
#pragma once

#include <weft_designs/solver/facts.hpp>

namespace weft::designs {

/// The points at which each parameter of the module that has no effect is at its first alternate.
/// A parameter keeps all its alternates if a clause, an exclusion or another parameter depends on
/// it.
Set distinct_points(std::size_t module, const Outline& outline, const Axes& axes, Diagrams& sets);

}  // namespace weft::designs
