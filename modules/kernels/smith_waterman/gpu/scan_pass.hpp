// The interface between scan.cu, which prepares the targets, and the kernel in scan_pass.cu, which
// sweeps one pass over them. scan_layout.hpp defines strips, panels and passes.
//
// The teams of a warp each take one target of a cohort: targets of nearly equal length, padded to
// equally many steps of four columns. The cohorts lie end to end. With two teams in a warp:
//
//            cohort 0                 cohort 1
//   team 0   [MKVL][AAGI][TR..]|      [MSTN][PK..]|      . is the padding symbol
//   team 1   [MDEQ][WLKR][....]|      [MGHH][....]|      | marks a step with kLastStep set
//
// Every target is followed by at least one column of padding. In memory, the teams' steps
// alternate.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>

#include <weft/kernels/smith_waterman/gpu/scan.hpp>
#include <weft/kernels/smith_waterman/gpu/scan_layout.hpp>

namespace weft::sw::gpu {

/// The symbols of four columns, with the first in the lowest byte.
using ScanStep = std::uint32_t;
inline constexpr unsigned kColumnsInStep = 4;
inline constexpr ScanStep kLastStep = 1U << 31;

/// The kernel's values saturate here, and the padding symbol costs this much against any other.
inline constexpr int kScanCeiling = kMaxScanScore + 1;

/// The kernel holds a value x as the bits of the half-precision number x / kScanCeiling.
using ScanValue = std::uint16_t;

constexpr ScanValue scan_value(int x) {
  if (x == 0) return 0;
  const auto magnitude = static_cast<unsigned>(x < 0 ? -x : x);
  const auto log = static_cast<unsigned>(std::bit_width(magnitude)) - 1;
  return ScanValue((x < 0 ? 0x8000 : 0) | (log + 7) << 10 | (magnitude << (10 - log) & 0x3FF));
}
static_assert(scan_value(kScanCeiling) == 0x3C00);

/// A score for each symbol of a query, and then of a target.
using ScanTable =
    std::array<std::array<ScanValue, Scoring::kMaxSymbols + 1>, Scoring::kMaxSymbols + 1>;

/// The negated gap costs, each as a ScanValue in both halves of a word.
struct ScanGaps {
  std::uint32_t open;
  std::uint32_t extend;
};

/// Four registers that are loaded or stored with one instruction.
struct alignas(16) Quad : std::array<std::uint32_t, 4> {};

/// The start of a share, which is consecutive cohorts that one warp sweeps without a pause.
struct ShareStart {
  std::uint32_t step;
  std::uint32_t cohort;
};

/// The kernel's arguments. All arrays are on the GPU.
struct ScanPass {
  const ScanTable* table;
  unsigned padding;  ///< the symbol after the alphabet's last
  ScanGaps gaps;

  unsigned panels;
  const Strip* strips;
  const Symbol* rows;

  std::span<const ScanStep> steps;
  std::span<const ShareStart> shares;  ///< and the end of the last
  unsigned* shares_taken;              ///< for each panel, and 0 at first

  /// For each panel and each of `steps`, what the panel's last row leaves for the next pass.
  Quad* edges;
  unsigned panels_that_go_on;  ///< how many of the first panels have a next pass

  /// For each query, a row with the highest score so far of each team of each cohort.
  unsigned* best;
  unsigned best_in_row;
};

/// The kernels leave each multiprocessor registers for at least this many threads.
inline constexpr unsigned kScanThreads = 512;

/// The steps that a team takes after a share's last, until its last strip has caught up.
constexpr unsigned steps_to_drain(ScanKind kind, unsigned lanes) {
  return kind == ScanKind::gapped ? 2 * lanes : 0;
}

void run_pass(cuda::Stream& stream, ScanKind kind, ScanShape shape, const ScanPass& pass,
              const Schedule& schedule);

/// Choices that `scan` makes by itself, and that a test can make for it.
struct ScanChoices {
  std::optional<ScanShape> shape;
  std::optional<std::uint64_t> max_cells;  ///< in a launch, unless it has only one cohort
};

cuda::Array<ScanScore> scan_with(const ScanChoices& choices, cuda::Stream& stream,
                                 const Scoring& scoring, ScanKind kind,
                                 RaggedView<const Symbol> queries, const DeviceTargets& targets,
                                 const Schedule& schedule, Counters& counters);

}  // namespace weft::sw::gpu
