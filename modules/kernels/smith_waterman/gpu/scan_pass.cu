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
  const Part part{place / kProfileLanes * symbols * Part::kStride +
                  place % kProfileLanes * unsigned{sizeof(Quad)}};
  const Symbol* const rows =
      pass.rows + 2 * (std::size_t{panel} * team.size() + team.lane()) * kRows;
  // The threads that will read the same part each write some of it.
  WEFT_UNROLL_NEVER
  for (unsigned i = threadIdx.x / width; i < symbols * kRows; i += blockDim.x / width) {
    const unsigned symbol = i / kRows;
    const unsigned word = i % kRows;
    const auto [low, high] = Strips::rows_in_word(int(word));
    part.at(symbol, word / 4)[word % 4] =
        (*pass.table)[rows[low]][symbol] | Halves{(*pass.table)[rows[high]][symbol]} << 16;
  }
  __syncthreads();
  return part;
}

/// Sweeps one share, and raises each query's best score against each of the share's targets.
template <ScanKind kKind, int kRows>
WEFT_DEVICE void sweep_share(const ScanPass& pass, cuda::SubWarp team, LaneProfile<kRows> profile,
                             unsigned panel, unsigned share) {
  constexpr unsigned kLag = steps_to_drain(kKind, 1);  // of each lane behind the one before it
  const unsigned teams = team.teams_in_crew();
  const ShareStart start = pass.shares[share];
  const unsigned steps = pass.shares[share + 1].step - start.step;
  const unsigned first = start.step * teams + team.place_in_crew();
  const auto is_in_share = [&](unsigned at) { return at - first < steps * teams; };
  const Strip* const own = pass.strips + 2 * (std::size_t{panel} * team.size() + team.lane());
  const bool reads_edges = team.lane() == 0 && own[0].continues;
  const bool writes_edges = team.lane() == team.size() - 1 && panel < pass.panels_that_go_on;
  Quad* const edges = pass.edges + panel * pass.steps.size();
  const ScanStep padding = pass.padding * 0x0101'0101U;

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
  unsigned at = first - kLag * team.lane() * teams;  // may wrap around
  // Each step, and what the pass before left for it, is fetched during the step before.
  ScanStep next_step = is_in_share(at) ? pass.steps[at] : padding;
  Quad next_edge{};
  if (reads_edges) next_edge = edges[at];
  WEFT_UNROLL_NEVER
  for (unsigned left = steps + steps_to_drain(kKind, team.size()); left > 0; --left) {
    const ScanStep high_step = kLag > 0 ? step : next_step;
    step = next_step;
    const unsigned edge_at = at - kLag * teams;
    at += teams;
    next_step = is_in_share(at) ? pass.steps[at] : padding;
    team.sync();  // the last lane overwrites the edges that the first has read
    Quad edge = next_edge;
    strips.advance(profile, links, step, high_step, edge, best);
    if (reads_edges && is_in_share(at)) next_edge = edges[at];
    if (writes_edges && is_in_share(edge_at)) edges[edge_at] = edge;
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

template <ScanKind kKind, std::size_t kIndex = 0>
PassKernel kernel_for(unsigned rows) {
  constexpr int kRows = kStripRows[kIndex];
  if constexpr (kRows < max_strip_rows(kKind)) {
    if (rows > kRows) return kernel_for<kKind, kIndex + 1>(rows);
  }
  return scan_panels<kKind, kRows>;
}

}  // namespace

void run_pass(cuda::Stream& stream, ScanKind kind, ScanShape shape, const ScanPass& pass,
              const Schedule& schedule) {
  const PassKernel kernel = kind == ScanKind::gapped ? kernel_for<ScanKind::gapped>(shape.rows)
                                                     : kernel_for<ScanKind::gapless>(shape.rows);
  // By default a block is as large as it may be, so that the most warps share a profile.
  const unsigned warps = schedule.block.value_or(cuda::kMaxThreads) / cuda::kWarpLanes;
  cuda::Grid grid = cuda::full_grid(stream.gpu(), kernel, warps * cuda::kWarpLanes,
                                    shape.profile_bytes(pass.padding));
  const auto shares = static_cast<unsigned>(pass.shares.size() - 1);
  grid.blocks = pass.panels * std::min(grid.blocks, unsigned(parts_of(shares, warps)));
  cuda::launch(stream, kernel, grid, pass, cuda::SubWarp{shape.lanes});
}

}  // namespace weft::sw::gpu
