// The 32-bit GPU kernel, which supports every pair and every option. A team of threads fills the
// matrix with wide_sweep.hpp, and this file finds the alignment's end and traces it back.
#include <weft/kernels/smith_waterman/gpu/wide_sweep.hpp>

namespace weft::sw::gpu {
namespace {

template <class Team, bool kTraced>
class Aligner {
 public:
  WEFT_DEVICE Aligner(Team& team, const DeviceBatch& batch, const Pair& pair,
                      const std::int8_t* scores, std::int64_t* scratch)
      : team_(team),
        batch_(batch),
        pair_(pair),
        scores_(scores),
        scratch_(scratch),
        grid_(pair, batch.options),
        tiling_(grid_, batch.options, team.size(), batch.trace_bytes),
        sweep_(team, pair, grid_, tiling_, scores, scratch) {}

  /// Only the result in the team's first lane is complete.
  WEFT_DEVICE DeviceAlignment align() {
    const PlainOptions& options = batch_.options;
    const std::int64_t passes = team_.crew_max(tiling_.passes);
    // A drop-off depends on whole columns, so a first round of passes finds where to stop.
    for (int round = options.drop_off ? 0 : 1; round < 2; ++round) {
      if (round == 0) watch_columns();
      for (std::int64_t pass = 0; pass < passes; ++pass)
        sweep_.run(pass, options.mode == Mode::global);
      if (round == 0) stop_at_drop();
    }
    const Peaks peaks = team_peaks();
    const ScoredCell end = peaks.end(options);
    DeviceAlignment found{.score = end.score};
    if (options.output == Output::score) return found;
    found.query_end = static_cast<std::uint32_t>(end.row);
    found.target_end = static_cast<std::uint32_t>(end.column);
    if (kTraced && (team_.lane() == 0 || !tiling_.keeps_decisions))
      trace(peaks.last_cell(options), found);
    team_.sync();
    return found;
  }

  WEFT_DEVICE std::uint64_t useful_cells() const { return grid_.shape().cost(); }
  WEFT_DEVICE std::uint64_t swept_cells() const { return sweep_.steps * tiling_.height; }

 private:
  WEFT_DEVICE void watch_columns() {
    sweep_.maxima = reinterpret_cast<int*>(scratch_ + tiling_.maxima_at);
    for (std::int64_t column = 1 + team_.lane(); column <= grid_.columns();
         column += team_.size()) {
      sweep_.maxima[column - 1] = grid_.in_band(0, column) ? grid_.top(column) : +kMinusInfinity;
    }
    team_.sync();
  }

  WEFT_DEVICE void stop_at_drop() {
    int best = 0;
    for (std::uint32_t column = 1; column <= sweep_.columns; ++column) {
      const int column_max = sweep_.maxima[column - 1];
      best = std::max(best, column_max);
      if (column_max < best - *batch_.options.drop_off) sweep_.columns = column;
    }
    sweep_.maxima = nullptr;
    sweep_.peaks = Peaks(grid_);
  }

  /// Returns the best of the lanes' peaks. Ties go to the first column, and then to the first row.
  WEFT_DEVICE ScoredCell best_of(ScoredCell own) {
    constexpr std::int64_t kOut = std::numeric_limits<std::int64_t>::min();
    const auto score = static_cast<int>(team_.max(own.score));
    const std::int64_t place =
        -team_.max(own.score == score ? -(own.column << 32 | own.row) : kOut);
    return {score, place & 0xFFFF'FFFF, place >> 32};
  }

  WEFT_DEVICE Peaks team_peaks() {
    Peaks peaks = sweep_.peaks;
    const bool holds_last_row = (grid_.rows() - 1) / kWideRows % team_.size() == team_.lane();
    peaks.anywhere = best_of(peaks.anywhere);
    peaks.last_row = best_of(holds_last_row ? peaks.last_row : ScoredCell{kMinusInfinity - 1});
    if (grid_.rows() == 0) {  // the last row is the border
      const std::int64_t column = batch_.options.mode == Mode::global
                                      ? grid_.columns()
                                      : std::max<std::int64_t>(grid_.band_left(0), 0);
      const bool exists = column <= grid_.columns() && grid_.in_band(0, column);
      peaks.last_row = {exists ? grid_.top(column) : +kMinusInfinity, 0, column};
    }
    return peaks;
  }

  /// If passes must be recomputed, the team is a whole crew, and all its lanes trace back in
  /// lockstep.
  WEFT_DEVICE void trace(ScoredCell end, DeviceAlignment& found) {
    std::int64_t pass = tiling_.passes - 1;
    std::int64_t swept = pass;
    const auto decisions = [&](std::int64_t row, std::int64_t column) {
      while (row <= pass * tiling_.height) --pass;
      if (!tiling_.keeps_decisions && pass != swept) {
        team_.sync();
        sweep_.run(swept = pass, false);
      }
      return sweep_.decisions(pass, row, column);
    };
    const auto score_of = [&](Symbol query, Symbol target) {
      return scores_[query * kTableSide + target];
    };
    auto* const runs = reinterpret_cast<CigarRun*>(scratch_ + tiling_.runs_at);
    const ScoredCell start = trace_back(pair_, grid_, score_of, end, decisions, [&](CigarRun run) {
      if (team_.lane() == 0) runs[found.runs++] = run;
    });
    found.query_begin = static_cast<std::uint32_t>(start.row);
    found.target_begin = static_cast<std::uint32_t>(start.column);
    if (found.runs == 0) return;
    const unsigned long long first = atomicAdd(batch_.runs_wanted, 0ULL + found.runs);
    if (first + found.runs > batch_.runs.size()) return;
    found.first_run = static_cast<std::uint32_t>(first);
    for (std::uint32_t i = 0; i < found.runs; ++i)
      batch_.runs[first + i] = runs[found.runs - 1 - i];
  }

  Team& team_;
  const DeviceBatch& batch_;
  const Pair& pair_;
  const std::int8_t* scores_;
  std::int64_t* scratch_;
  const Grid grid_;
  const Tiling tiling_;
  WideSweep<Team, kTraced> sweep_;
};

constexpr unsigned kTableBytes = kTableSide * kTableSide;

template <class Team, bool kTraced>
__global__ void __launch_bounds__(cuda::kMaxThreads, 1)
    align_wide(cuda::Work work, std::int64_t* scratch, std::uint64_t words, DeviceBatch batch,
               Team team) {
  auto* const scores = cuda::shared_memory<std::int8_t>() + cuda::WholeBlock::kSharedBytes;
  for (unsigned i = threadIdx.x; i < kTableBytes; i += blockDim.x) scores[i] = batch.scores[i];
  __syncthreads();

  std::uint64_t useful = 0;
  std::uint64_t total = 0;
  work.for_each_run(team, [&](std::uint32_t begin, std::uint32_t end) {
    for (std::uint64_t at = begin; at < end; at += team.teams_in_crew()) {
      const bool idle = at + team.place_in_crew() >= end;
      const ItemIndex item = idle ? 0 : work.item_at(std::uint32_t(at + team.place_in_crew()));
      const Pair pair = idle ? Pair{} : batch.pairs[item];
      Aligner<Team, kTraced> aligner(team, batch, pair, scores, scratch + team.number() * words);
      const DeviceAlignment found = aligner.align();
      if (!idle && team.lane() == 0) batch.found[item] = found;
      useful += aligner.useful_cells();
      total += aligner.swept_cells();
    }
  });
  if (team.lane() == 0 && total > 0) work.count(std::min(useful, total), total);
}

template <class Team>
Counters run_with(Team team, cuda::Stream& stream, const DeviceBatch& batch, const Bin& bin,
                  const Schedule& schedule) {
  const auto kernel =
      batch.options.output == Output::cigar ? align_wide<Team, true> : align_wide<Team, false>;
  const cuda::Grid grid =
      cuda::full_grid(stream.gpu(), kernel, cuda::warps_in_block(schedule) * cuda::kWarpLanes,
                      cuda::WholeBlock::kSharedBytes + kTableBytes);
  return run_bin(stream, bin, schedule, grid, kernel, batch, team);
}

}  // namespace

Counters run_wide(cuda::Stream& stream, const DeviceBatch& batch, const Bin& bin,
                  const Schedule& schedule) {
  return bin.lanes == 0 ? run_with(cuda::WholeBlock{}, stream, batch, bin, schedule)
                        : run_with(cuda::SubWarp{bin.lanes}, stream, batch, bin, schedule);
}

}  // namespace weft::sw::gpu
