// What find.cu, which bins the pairs, asks of the two kernels.
#pragma once

#include <weft/cuda/plan.hpp>
#include <weft/kernels/smith_waterman/gpu/align.hpp>
#include <weft/kernels/smith_waterman/gpu/tiling.hpp>

namespace weft::sw::gpu {

/// A batch, as a kernel sees it.
struct Batch {
  Rules rules;
  const Pair* pairs;
  Found* found;
  const std::int8_t* scores;  ///< a row of kTableSide for each symbol of the query
  std::span<CigarRun> runs;
  unsigned long long* runs_wanted;  ///< if that is more than there are, some were not written
  std::int64_t trace_bytes;
};

inline constexpr int kTableSide = Scoring::kMostSymbols + 1;

/// Pairs that one shape of kernel suits.
struct Bin {
  cuda::Plan::Batch items;
  unsigned lanes;       ///< of a team; 0 for a whole block
  std::uint64_t words;  ///< the most working memory that a team needs, in words of 64 bits
};

/// Any pair, under any rules, in 32 bits.
Counters run_wide(cuda::Stream& stream, const Batch& batch, const Bin& bin,
                  const Schedule& schedule);

/// The rows that a lane of the 16-bit kernel can hold.
inline constexpr int kFewestPackedRows = 24;
inline constexpr int kPackedRowStep = 8;
inline constexpr int kMostPackedRows = 40;

/// It gives kOverflowed in place of any score above kMostPackedScore.
inline constexpr int kMostPackedScore = 29'000;
inline constexpr int kOverflowed = -1;

/// Plain local scores, if a byte holds each score with the cost of a gap of one added.
inline bool can_pack(const Rules& rules) {
  return rules.mode == Mode::local && rules.output == Output::score && !rules.band &&
         rules.end_bonus == 0 && rules.lowest + rules.gaps.of(1) >= 0 &&
         rules.highest + rules.gaps.of(1) <= 127;
}

/// Only a bin that has working memory takes several passes.
Counters run_packed(cuda::Stream& stream, const Batch& batch, const Bin& bin, int rows_in_lane,
                    int symbols, const Schedule& schedule);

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
