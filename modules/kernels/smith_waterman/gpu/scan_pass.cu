// One pass of a scan. A block builds the profile of one panel in shared memory. Each of its warps
// then takes shares of the targets from a queue, and streams them through its teams.
// scan_strips.hpp has the recurrence.
#include <weft/kernels/smith_waterman/gpu/scan_pass.hpp>

#include <type_traits>

#include <weft/kernels/smith_waterman/gpu/scan_strips.hpp>
#include <weft/kernels/smith_waterman/gpu/tiling.hpp>

namespace weft::sw::gpu {
namespace {

template <ScanKind kKind, int kRows>
using StripsFor =
    std::conditional_t<kKind == ScanKind::gapped, GappedStrips<kRows>, GaplessStrips<kRows>>;

/// Fills the block's profile from the panel's rows, and returns this lane's part of it.
template <class Strips, int kRows>
WEFT_DEVICE LaneProfile<kRows> build_profile(const ScanPass& pass, cuda::SubWarp team,
                                             unsigned panel) {
  using Part = LaneProfile<kRows>;
  const unsigned symbols = pass.padding + 1;
  const unsigned width = std::max(team.size(), +kProfileLanes);
  const unsigned place = threadIdx.x % width;
  const Part part{cuda::shared_memory<Quad>() + place / kProfileLanes * symbols * Part::kStride +
                  place % kProfileLanes};
  const Symbol* const rows =
      pass.rows + 2 * (std::size_t{panel} * team.size() + team.lane()) * kRows;
  // The threads that will read the same part each write some of it.
  WEFT_UNROLL_NEVER
  for (unsigned i = threadIdx.x / width; i < symbols * kRows; i += blockDim.x / width) {
    const unsigned symbol = i / kRows;
    const unsigned word = i % kRows;
    const auto [low, high] = Strips::rows_in_word(int(word));
    part.at(symbol, word / 4)[word % 4] =
        to_floats((*pass.table)[rows[low]][symbol], (*pass.table)[rows[high]][symbol]);
  }
  __syncthreads();
  return part;
}

/// Sweeps one share, and raises each query's best score against each of the share's targets.
template <ScanKind kKind, int kRows>
WEFT_DEVICE void sweep_share(const ScanPass& pass, cuda::SubWarp team, LaneProfile<kRows> profile,
                             unsigned panel, unsigned share) {
  constexpr unsigned kLag = steps_to_drain(kKind, 1);  // of each lane behind the one before it
  const ShareStart start = pass.shares[share];
  const unsigned steps = pass.shares[share + 1].step - start.step;
  const unsigned teams = team.teams_in_crew();
  const unsigned first = start.step * teams + team.place_in_crew();
  const Strip* const own = pass.strips + 2 * (std::size_t{panel} * team.size() + team.lane());
  const std::size_t first_edge = panel * pass.steps.size() + first;
  const bool reads_edges = team.lane() == 0 && own[0].continues;
  const bool writes_edges = team.lane() == team.size() - 1 && panel < pass.panels_that_go_on;
  const ScanStep padding = pass.padding * 0x0101'0101U;

  // Each step is fetched while the one before it is swept.
  ScanStep next_step = padding;
  Quad next_edge{};
  const auto fetch = [&](unsigned at) {
    next_step = at < steps ? pass.steps[first + at * teams] : padding;
    if (reads_edges && at < steps) next_edge = pass.edges[first_edge + at * teams];
  };

  Halves best = 0;
  const unsigned first_target = start.cohort * teams + team.place_in_crew();
  std::array<unsigned, 2> results{own[0].query * pass.best_in_row + first_target,
                                  own[1].query * pass.best_in_row + first_target};
  const auto finish_target = [&](unsigned half) {
    const unsigned score = to_integers(best) >> 16 * half & 0xFFFF;
    if (score > 0) atomicMax(&pass.best[results[half]], score);
    results[half] += teams;
    best &= 0xFFFF'0000U >> 16 * half;
  };

  const StripLinks links(team, own[0], own[1]);
  StripsFor<kKind, kRows> strips(pass.gaps);
  ScanStep step = padding;
  unsigned at = 0U - kLag * team.lane();  // wraps around, so steps before the first are padding
  fetch(at);
  WEFT_UNROLL_NEVER
  for (unsigned left = steps + steps_to_drain(kKind, team.size()); left > 0; --left, ++at) {
    const ScanStep high_step = kLag > 0 ? step : next_step;
    step = next_step;
    Quad edge = next_edge;
    fetch(at + 1);
    team.sync();  // the last lane overwrites the edges that the first has read
    strips.advance(profile, links, step, high_step, edge, best);
    if (writes_edges && at - kLag < steps) pass.edges[first_edge + (at - kLag) * teams] = edge;
    if ((step & kLastStep) != 0) finish_target(0);
    if ((high_step & kLastStep) != 0) finish_target(1);
  }
}

template <ScanKind kKind, int kRows>
__global__ void __launch_bounds__(cuda::kMaxThreads, kScanThreads / cuda::kMaxThreads)
    scan_panels(ScanPass pass, cuda::SubWarp team) {
  const unsigned panel = blockIdx.x % pass.panels;
  const LaneProfile<kRows> profile =
      build_profile<StripsFor<kKind, kRows>, kRows>(pass, team, panel);
  for (;;) {
    const bool leads = threadIdx.x % cuda::kWarpLanes == 0;
    const unsigned share =
        __shfl_sync(cuda::kWholeWarp, leads ? atomicAdd(&pass.shares_taken[panel], 1U) : 0, 0);
    if (share + 1 >= pass.shares.size()) return;
    sweep_share<kKind>(pass, team, profile, panel, share);
  }
}

using PassKernel = void (*)(ScanPass, cuda::SubWarp);

template <std::size_t kIndex = 0>
PassKernel kernel_for(ScanKind kind, unsigned rows) {
  constexpr int kRows = kStripRows[kIndex];
  if constexpr (kIndex + 1 < kStripRows.size()) {
    if (rows != kRows) return kernel_for<kIndex + 1>(kind, rows);
  }
  return kind == ScanKind::gapped ? scan_panels<ScanKind::gapped, kRows>
                                  : scan_panels<ScanKind::gapless, kRows>;
}

}  // namespace

void run_pass(cuda::Stream& stream, ScanKind kind, ScanShape shape, const ScanPass& pass,
              const Schedule& schedule) {
  const PassKernel kernel = kernel_for(kind, shape.rows);
  // By default a block is as large as it may be, so that the most warps share a profile.
  const unsigned warps = schedule.block.value_or(cuda::kMaxThreads) / cuda::kWarpLanes;
  cuda::Grid grid = cuda::full_grid(stream.gpu(), kernel, warps * cuda::kWarpLanes,
                                    shape.profile_bytes(pass.padding));
  const auto shares = static_cast<unsigned>(pass.shares.size() - 1);
  grid.blocks = pass.panels * std::min(grid.blocks, unsigned(parts_of(shares, warps)));
  cuda::launch(stream, kernel, grid, pass, cuda::SubWarp{shape.lanes});
}

}  // namespace weft::sw::gpu
