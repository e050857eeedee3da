// The interface between find.cu, which bins the pairs, and the two GPU kernels: "wide", with 32-bit
// scores, and "packed", with two 16-bit scores in each register. cuda/teams.hpp defines teams and
// crews.
#pragma once

#include <weft/cuda/plan.hpp>
#include <weft/kernels/smith_waterman/gpu/align.hpp>
#include <weft/kernels/smith_waterman/gpu/tiling.hpp>

namespace weft::sw::gpu {

/// The view of a batch that device code uses.
struct DeviceBatch {
  PlainOptions options;
  const Pair* pairs;
  DeviceAlignment* found;
  const std::int8_t* scores;  ///< a row of kTableSide for each symbol of the query
  std::span<CigarRun> runs;
  /// The CIGAR runs needed; if this exceeds `runs.size()`, some were not written.
  unsigned long long* runs_wanted;
  std::int64_t trace_bytes;
};

inline constexpr int kTableSide = Scoring::kMaxSymbols + 1;

/// The pairs that run under one kernel configuration.
struct Bin {
  cuda::Plan::ItemsToPlan items;
  unsigned lanes;       ///< the threads that share a pair; 0 for a whole block
  std::uint64_t words;  ///< the maximum working memory of a team, in 64-bit words
};

/// Aligns a bin with the 32-bit kernel, which supports every pair and every option.
Counters run_wide(cuda::Stream& stream, const DeviceBatch& batch, const Bin& bin,
                  const Schedule& schedule);

/// The numbers of query rows that a lane of the 16-bit kernel can hold.
inline constexpr int kMinPackedRows = 24;
inline constexpr int kPackedRowStep = 8;
inline constexpr int kMaxPackedRows = 40;

/// The 16-bit kernel reports kOverflowed in place of any score above kMaxPackedScore.
inline constexpr int kMaxPackedScore = 29'000;
inline constexpr int kOverflowed = -1;

/// Whether the 16-bit kernel applies. It computes only local scores, with no band or bonus. Both
/// kinds of gap must cost the same, and each substitution score plus the cost of a gap of length 1
/// must be from 0 to 127.
inline bool can_pack(const PlainOptions& options) {
  const int gap = options.gaps.deletion.of(1);
  return options.mode == Mode::local && options.output == Output::score && !options.band &&
         options.bonuses == Bonuses{} && options.gaps.are_equal() && options.lowest + gap >= 0 &&
         options.highest + gap <= 127;
}

/// Scores a bin with the 16-bit kernel. Queries take several passes only if `bin.words` is not 0.
Counters run_packed(cuda::Stream& stream, const DeviceBatch& batch, const Bin& bin,
                    int rows_in_lane, int symbols, const Schedule& schedule);

/// Launches as many crews as the bin can use and its working memory allows.
template <class Kernel, class... Arguments>
Counters run_bin(cuda::Stream& stream, const Bin& bin, const Schedule& schedule, cuda::Grid grid,
                 Kernel kernel, Arguments... arguments) {
  const unsigned teams_in_crew = bin.lanes == 0 ? 1 : cuda::kWarpLanes / bin.lanes;
  const std::size_t affordable =
      stream.gpu().working_memory() / 8 / (bin.words * 8 * teams_in_crew + 1);
  const std::size_t crews =
      std::clamp<std::size_t>(affordable, 1, parts_of(bin.items.size, teams_in_crew));
  unsigned crews_in_block = 1;
  if (bin.lanes != 0) {
    crews_in_block =
        static_cast<unsigned>(std::min<std::size_t>(grid.threads / cuda::kWarpLanes, crews));
    grid.threads = crews_in_block * cuda::kWarpLanes;
  }
  grid.blocks =
      static_cast<unsigned>(std::min<std::size_t>(grid.blocks, parts_of(crews, crews_in_block)));

  const std::size_t launched = std::size_t{grid.blocks} * crews_in_block;
  const auto scratch = stream.allocate<std::int64_t>(launched * teams_in_crew * bin.words);
  const cuda::Plan plan(stream, bin.items, schedule, {launched, 1, teams_in_crew});
  cuda::launch(stream, kernel, grid, plan.work(), scratch.data(), bin.words, arguments...);
  return plan.counters();
}

}  // namespace weft::sw::gpu
