// Sorts the targets by length, and divides them into portions that fit in the scratch memory. Each
// portion is packed into the steps of scan_pass.hpp, and swept by every pass.
#include <weft/kernels/smith_waterman/gpu/scan.hpp>

#include <algorithm>
#include <bit>
#include <limits>
#include <vector>

#include <weft/cuda/algorithms.hpp>
#include <weft/kernels/smith_waterman/gpu/halves.hpp>
#include <weft/kernels/smith_waterman/gpu/scan_pass.hpp>
#include <weft/kernels/smith_waterman/gpu/tiling.hpp>

namespace weft::sw::gpu {
namespace {

/// The targets from the longest to the shortest, in cohorts of `teams`.
struct Cohorts {
  DeviceTargets targets;
  std::span<const ItemIndex> order;
  unsigned teams;

  std::size_t size() const { return parts_of(order.size(), teams); }

  /// The places after the last target are empty.
  WEFT_DEVICE Sequence target(std::size_t place) const {
    if (place >= order.size()) return {};
    const std::size_t* const offset = &targets.offsets[order[place]];
    return {targets.symbols.data() + offset[0], offset[1] - offset[0]};
  }

  WEFT_DEVICE std::size_t steps(std::size_t cohort) const {
    return target(cohort * teams).size() / kColumnsInStep + 1;
  }
};

/// The cohorts from `first` until `end`.
struct CohortRange {
  std::size_t first;
  std::size_t end;
};

/// A target's key is the number of symbols that are not its own, so the longest comes first.
cuda::KeyedItems sort_targets(cuda::Stream& stream, DeviceTargets targets) {
  const std::size_t count = targets.offsets.size() - 1;
  const cuda::KeyedItems unsorted{
      cuda::tabulate<std::uint64_t>(stream, count,
                                    [=] __device__(std::size_t i) {
                                      return targets.symbols.size() -
                                             (targets.offsets[i + 1] - targets.offsets[i]);
                                    }),
      cuda::tabulate<ItemIndex>(stream, count,
                                [] __device__(std::size_t i) { return ItemIndex(i); })};
  return cuda::sorted(stream, unsorted, int(std::bit_width(targets.symbols.size() | 1)));
}

cuda::Array<std::uint64_t> first_steps_of(cuda::Stream& stream, Cohorts cohorts) {
  return cuda::starts_of(stream, cohorts.size(),
                         [=] __device__(std::size_t cohort) { return cohorts.steps(cohort); });
}

/// Writes the portion's steps, with one warp for each cohort.
void pack_steps(cuda::Stream& stream, Cohorts cohorts, CohortRange portion,
                const std::uint64_t* first_steps, unsigned padding, ScanStep* packed) {
  const std::size_t threads = (portion.end - portion.first) * cuda::kWarpLanes;
  cuda::for_each(stream, threads, [=] __device__(std::size_t thread) {
    const std::size_t cohort = portion.first + thread / cuda::kWarpLanes;
    const unsigned lane = thread % cuda::kWarpLanes;
    const unsigned team = lane % cohorts.teams;
    const Sequence target = cohorts.target(cohort * cohorts.teams + team);
    const std::size_t start = first_steps[cohort] - first_steps[portion.first];
    const std::size_t steps = cohorts.steps(cohort);
    for (std::size_t i = lane / cohorts.teams; i < steps; i += cuda::kWarpLanes / cohorts.teams) {
      ScanStep step = i + 1 == steps ? kLastStep : 0;
      for (unsigned byte = 0; byte < kColumnsInStep; ++byte) {
        const std::size_t column = i * kColumnsInStep + byte;
        step |= (column < target.size() ? target[column] : padding) << 8 * byte;
      }
      packed[(start + i) * cohorts.teams + team] = step;
    }
  });
}

/// Copies the portion's scores to their targets' own places in `scores`.
void scatter_scores(cuda::Stream& stream, Cohorts cohorts, CohortRange portion,
                    std::span<const unsigned> best, ScanScore* scores) {
  const std::size_t in_row = (portion.end - portion.first) * cohorts.teams;
  cuda::for_each(stream, best.size(), [=] __device__(std::size_t i) {
    const std::size_t place = portion.first * cohorts.teams + i % in_row;
    if (place >= cohorts.order.size()) return;
    scores[i / in_row * cohorts.order.size() + cohorts.order[place]] =
        ScanScore(std::min(best[i], unsigned{kMaxScanScore}));
  });
}

cuda::Array<ScanTable> upload_scan_table(cuda::Stream& stream, const Scoring& scoring) {
  ScanTable table;
  for (auto& row : table) row.fill(scan_value(-kScanCeiling));
  for (Symbol query = 0; query < scoring.symbols(); ++query) {
    for (Symbol target = 0; target < scoring.symbols(); ++target)
      table[query][target] = scan_value(scoring(query, target));
  }
  return stream.upload(std::span(&table, 1));
}

/// Cuts cohorts, given by their first steps and the end of the last, into at most `count` shares.
/// The shares shrink steadily, so that the warps end together although each takes only a few.
std::vector<ShareStart> cut_into_shares(std::span<const std::uint64_t> first_steps,
                                        std::size_t count) {
  const auto steps = static_cast<double>(first_steps.back() - first_steps.front());
  std::vector<ShareStart> shares{{0, 0}};
  for (std::size_t share = 1; share <= count; ++share) {
    const double left = static_cast<double>(count - share) / static_cast<double>(count);
    const auto start = std::ranges::lower_bound(
        first_steps, first_steps.back() - static_cast<std::uint64_t>(steps * left * left));
    const auto cohort = static_cast<std::uint32_t>(start - first_steps.begin());
    if (cohort > shares.back().cohort)
      shares.push_back({static_cast<std::uint32_t>(*start - first_steps.front()), cohort});
  }
  return shares;
}

/// The queries and the cohorts of one scan, on the GPU.
class PortionScanner {
 public:
  PortionScanner(cuda::Stream& stream, const Scoring& scoring, ScanKind kind,
                 RaggedView<const Symbol> queries, ScanShape shape, Cohorts cohorts)
      : stream_(stream),
        scoring_(scoring),
        kind_(kind),
        queries_(queries.size()),
        shape_(shape),
        cohorts_(cohorts),
        layout_(queries, shape, scoring.symbols()) {}

  /// Returns the largest portion from `first` on that keeps to both limits, or else one cohort.
  CohortRange portion_from(std::size_t first, std::size_t max_bytes,
                           std::uint64_t max_cells) const {
    const std::size_t end = first_where(first + 1, cohorts_.size(), [&](std::size_t last) {
      const std::uint64_t steps = first_steps_[last + 1] - first_steps_[first];
      const std::size_t bytes_for_team = steps * (sizeof(ScanStep) + edge_rows() * sizeof(Quad)) +
                                         (last + 1 - first) * queries_ * sizeof(unsigned);
      return bytes_for_team * cohorts_.teams > max_bytes ||
             cells_in(steps) * layout_.panels_in(0) > max_cells;
    });
    return {first, end};
  }

  /// Queues every pass over the portion, and returns the number of cells that they sweep.
  std::uint64_t run(CohortRange portion, const Schedule& schedule, ScanScore* scores) const {
    const std::size_t cohorts = portion.end - portion.first;
    const std::span first_steps = std::span(first_steps_).subspan(portion.first, cohorts + 1);
    const std::uint64_t steps = first_steps.back() - first_steps.front();
    cuda::expect_indexable(std::max(steps, cohorts * queries_) * cohorts_.teams);

    const auto packed = stream_.allocate<ScanStep>(steps * cohorts_.teams);
    pack_steps(stream_, cohorts_, portion, first_steps_on_gpu_.data(), scoring_.symbols(),
               packed.data());
    const std::vector<ShareStart> shares = cut_into_shares(first_steps, shares_for(steps));
    const auto shares_on_gpu = stream_.upload(std::span(shares));
    const auto shares_taken = stream_.zeros<unsigned>(panels());
    const auto edges = stream_.allocate<Quad>(edge_rows() * packed.size());
    const auto best = stream_.zeros<unsigned>(queries_ * cohorts * cohorts_.teams);
    const ScanGaps gaps{both(scan_value(-scoring_.gaps().open)),
                        both(scan_value(-scoring_.gaps().extend))};

    for (std::size_t number = 0, first_panel = 0; first_panel < panels(); ++number) {
      const ScanPass pass{.table = table_.data(),
                          .padding = scoring_.symbols(),
                          .gaps = gaps,
                          .panels = layout_.panels_in(number),
                          .strips = strips_.data() + first_panel * shape_.strips_in_panel(),
                          .rows = rows_.data() + first_panel * shape_.rows_in_panel(),
                          .steps = packed.view(),
                          .shares = shares_on_gpu.view(),
                          .shares_taken = shares_taken.data() + first_panel,
                          .edges = edges.data(),
                          .panels_that_go_on = layout_.panels_in(number + 1),
                          .best = best.data(),
                          .best_in_row = static_cast<unsigned>(cohorts * cohorts_.teams)};
      run_pass(stream_, kind_, shape_, pass, schedule);
      first_panel += pass.panels;
    }
    scatter_scores(stream_, cohorts_, portion, best.view(), scores);
    return panels() * cells_in(steps + (shares.size() - 1) * steps_to_drain(kind_, shape_.lanes));
  }

 private:
  std::size_t panels() const { return layout_.strips.size() / shape_.strips_in_panel(); }

  /// The number of groups that have more than one pass.
  std::size_t edge_rows() const { return layout_.panels_in(1); }

  /// The cells that a warp sweeps in so many steps.
  std::uint64_t cells_in(std::uint64_t steps) const {
    return steps * kColumnsInStep * cohorts_.teams * shape_.rows_in_panel();
  }

  /// Four shares for each warp of the GPU, unless draining them would then take too long.
  std::size_t shares_for(std::uint64_t steps) const {
    const std::size_t warps = stream_.gpu().multiprocessors() * kScanThreads / cuda::kWarpLanes;
    const std::size_t min_steps = 4 * steps_to_drain(ScanKind::gapped, shape_.lanes);
    return std::min(parts_of(4 * warps, layout_.panels_in(0)), parts_of(steps, min_steps));
  }

  cuda::Stream& stream_;
  const Scoring& scoring_;
  ScanKind kind_;
  std::size_t queries_;
  ScanShape shape_;
  Cohorts cohorts_;
  ScanLayout layout_;
  cuda::Array<ScanTable> table_ = upload_scan_table(stream_, scoring_);
  cuda::Array<Strip> strips_ = stream_.upload(std::span(layout_.strips));
  cuda::Array<Symbol> rows_ = stream_.upload(std::span(layout_.rows));
  /// Each cohort's first step, and the end of the last cohort.
  cuda::Array<std::uint64_t> first_steps_on_gpu_ = first_steps_of(stream_, cohorts_);
  std::vector<std::uint64_t> first_steps_ = stream_.download(first_steps_on_gpu_);
};

ScanConditions conditions_of(cuda::Stream& stream, const Scoring& scoring, ScanKind kind,
                             const DeviceTargets& targets, const cuda::KeyedItems& sorted) {
  constexpr std::size_t kBlocks = kScanThreads / cuda::kMaxThreads;  // on a multiprocessor
  constexpr std::size_t kReservedBytes = 1024;  // of shared memory, by CUDA for each block
  const auto begin = stream.start_download(targets.offsets.first(1));
  const auto end = stream.start_download(targets.offsets.last(1));
  const std::uint64_t least_key = stream.fetch(sorted.keys.data());
  return {.kind = kind,
          .symbols = scoring.symbols(),
          .columns = end.values().front() - begin.values().front(),
          .longest_target = targets.symbols.size() - least_key,
          .threads = std::size_t{stream.gpu().multiprocessors()} * kScanThreads,
          .max_profile_bytes = stream.gpu().max_shared_bytes() / kBlocks - kReservedBytes};
}

/// 16 MiB for each multiprocessor let each of its warps sweep 200,000 columns in a launch.
std::size_t max_scratch_bytes(const cuda::Gpu& gpu) {
  return std::min(std::size_t{gpu.multiprocessors()} << 24, gpu.working_memory() / 8);
}

/// At 6 instructions a cell, a multiprocessor that runs 64 x 10^9 a second takes 0.2 s for 2^31
/// cells, and a display's watchdog allows about 2 s.
std::uint64_t max_cells_in_launch(const cuda::Gpu& gpu) {
  return gpu.has_watchdog() ? std::uint64_t{gpu.multiprocessors()} << 31
                            : std::numeric_limits<std::uint64_t>::max();
}

}  // namespace

cuda::Array<ScanScore> scan_with(const ScanChoices& choices, cuda::Stream& stream,
                                 const Scoring& scoring, ScanKind kind,
                                 RaggedView<const Symbol> queries, const DeviceTargets& targets,
                                 const Schedule& schedule, Counters& counters) {
  const std::size_t count = targets.offsets.empty() ? 0 : targets.offsets.size() - 1;
  cuda::expect_indexable(std::max(count, queries.size()));
  if (count == 0 || queries.covered().empty()) {
    counters.items += count;
    return stream.zeros<ScanScore>(queries.size() * count);
  }

  cuda::Array<ScanScore> scores = stream.allocate<ScanScore>(queries.size() * count);
  const cuda::KeyedItems sorted = sort_targets(stream, targets);
  const ScanConditions conditions = conditions_of(stream, scoring, kind, targets, sorted);
  const ScanShape shape = choices.shape ? *choices.shape : fastest_shape(queries, conditions);
  const Cohorts cohorts{targets, sorted.items.view(), cuda::kWarpLanes / shape.lanes};
  const PortionScanner scanner(stream, scoring, kind, queries, shape, cohorts);
  const std::uint64_t max_cells = choices.max_cells.value_or(max_cells_in_launch(stream.gpu()));
  std::uint64_t swept = 0;
  for (CohortRange portion{}; portion.end < cohorts.size();) {
    portion = scanner.portion_from(portion.end, max_scratch_bytes(stream.gpu()), max_cells);
    swept += scanner.run(portion, schedule, scores.data());
  }
  counters += {count, queries.covered().size() * conditions.columns, swept};
  return scores;
}

cuda::Array<ScanScore> scan(cuda::Stream& stream, const Scoring& scoring, ScanKind kind,
                            RaggedView<const Symbol> queries, const DeviceTargets& targets,
                            const Schedule& schedule, Counters& counters) {
  return scan_with({}, stream, scoring, kind, queries, targets, schedule, counters);
}

}  // namespace weft::sw::gpu
