#pragma once

#include <weft/core/design.hpp>

namespace gpualign {

/// From reads to verdicts, out of `aligner_kernels(exhaustive)`.
weft::Design shipped_design(bool exhaustive);

}  // namespace gpualign
