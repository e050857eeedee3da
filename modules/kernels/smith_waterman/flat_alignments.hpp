#pragma once

#include <span>

#include <weft/kernels/smith_waterman/gpu/align.hpp>

namespace weft::sw {

using FlatAlignment = gpu::DeviceAlignment;

/// Alignments in the arrays of a stage. Each one's `first_run` is an index into `runs`.
struct FlatAlignments {
  std::span<const FlatAlignment> all;
  std::span<const CigarRun> runs;
};

}  // namespace weft::sw
