// The scan of ../scan.hpp on a GPU. Its scores equal those of scan_reference.
#pragma once

#include <cstddef>
#include <span>

#include <weft/core/counters.hpp>
#include <weft/core/ragged.hpp>
#include <weft/cuda/stream.hpp>
#include <weft/kernels/smith_waterman/scan.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft::sw::gpu {

/// Targets in the GPU's memory: target i is symbols[offsets[i], offsets[i + 1]).
struct DeviceTargets {
  std::span<const Symbol> symbols;
  std::span<const std::size_t> offsets;
};

/// The queries are on the host. Returns, on the GPU, a row of scores for each query, as in
/// ScanBatch. The targets may be in any order, and only `block` is read from the schedule. Adds the
/// targets, the matrices' cells and the swept cells to `counters`. The work may still be queued
/// when this returns.
cuda::Array<ScanScore> scan(cuda::Stream& stream, const Scoring& scoring, ScanKind kind,
                            RaggedView<const Symbol> queries, const DeviceTargets& targets,
                            const Schedule& schedule, Counters& counters);

}  // namespace weft::sw::gpu
