// Bins the pairs by the kernel configuration that suits each, and runs each bin. Within a bin, the
// schedule's own binning orders the pairs by their targets' lengths.
#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include <weft/cuda/algorithms.hpp>
#include <weft/kernels/smith_waterman/gpu/kernels.hpp>
#include <weft/kernels/smith_waterman/pass.hpp>

namespace weft::sw::gpu {
namespace {

using cuda::Array;
using cuda::kWarpLanes;
using cuda::Stream;

/// A kernel configuration: the kernel, the lanes that share a pair, and the rows in each lane.
/// `number()` is the index of its bin.
struct Route {
  enum Kind { wide, block, packed, packed_in_passes, too_long, done, kKinds };
  static constexpr unsigned kWidths = 6;
  static constexpr unsigned kDepths = (kMaxPackedRows - kMinPackedRows) / kPackedRowStep + 1;
  static constexpr unsigned kNumbers = kKinds * kWidths * kDepths;

  Kind kind;
  unsigned lane_bits = 0;
  unsigned depth = 0;

  static constexpr Route of(unsigned number) {
    return {Kind(number / kDepths / kWidths), number / kDepths % kWidths, number % kDepths};
  }
  constexpr unsigned number() const { return (kind * kWidths + lane_bits) * kDepths + depth; }
  constexpr unsigned lanes() const { return kind == block ? 0 : 1U << lane_bits; }
  constexpr int packed_rows() const { return kMinPackedRows + int(depth) * kPackedRowStep; }
};

struct Router {
  static constexpr unsigned kWarpBits = Route::kWidths - 1;
  static constexpr std::int64_t kMaxRowsPerWarp = 2048;

  DeviceBatch batch;
  bool packs;
  bool only_overflows;
  std::uint64_t whole_warp_from;  ///< pairs of at least this many cells get a whole warp
  unsigned block_threads;

  WEFT_DEVICE Route route(std::size_t item) const {
    if (only_overflows && batch.found[item].score != kOverflowed) return {Route::done};
    const Grid grid(batch.pairs[item], batch.options);
    if (!grid.fits_32_bits(batch.options)) return {Route::too_long};
    const unsigned min_bits = grid.shape().cost() >= whole_warp_from ? kWarpBits : 0;
    return packs ? packed_route(grid, min_bits) : wide_route(grid, min_bits);
  }

  WEFT_DEVICE std::uint64_t words(std::size_t item, Route route) const {
    const Grid grid(batch.pairs[item], batch.options);
    if (route.kind == Route::packed_in_passes) return grid.columns() + 1;
    if (route.kind != Route::wide && route.kind != Route::block) return 0;
    const unsigned lanes = route.kind == Route::block ? block_threads : route.lanes();
    return Tiling(grid, batch.options, lanes, batch.trace_bytes).words;
  }

  /// A pair's cost, in steps of its team. All teams of a bin have the same number of lanes.
  WEFT_DEVICE Shape shape(std::size_t item, Route route) const {
    const Shape cells = Grid(batch.pairs[item], batch.options).shape();
    if (route.kind == Route::packed) return {cells.length + 2 * route.lanes()};
    return {cells.length + 1, std::uint32_t(parts_of(cells.width + 1, kWarpLanes * kWideRows))};
  }

  /// Roughly a pair's time, in cells of the 16-bit kernel. It includes the cells that only pad it.
  WEFT_DEVICE std::uint64_t work(std::size_t item) const {
    constexpr std::uint64_t kCostOfAWideCell = 8;
    const Route own = route(item);
    if (own.kind == Route::done || own.kind == Route::too_long) return 0;
    const Shape cells = Grid(batch.pairs[item], batch.options).shape();
    const std::uint64_t lanes = own.kind == Route::block ? block_threads : own.lanes();
    const std::uint64_t height = lanes * (packs ? own.packed_rows() : +kWideRows);
    return (cells.length + 2 * lanes) * std::max<std::uint64_t>(cells.width, height) *
           (packs ? 1 : kCostOfAWideCell);
  }

  /// Returns the smallest configuration of the 16-bit kernel that holds the query.
  WEFT_DEVICE static Route packed_route(const Grid& grid, unsigned min_bits) {
    for (Route route{Route::packed, min_bits}; route.lane_bits <= kWarpBits; ++route.lane_bits) {
      for (route.depth = 0; route.depth < Route::kDepths; ++route.depth) {
        if (std::int64_t{route.packed_rows()} * route.lanes() >= grid.rows()) return route;
      }
    }
    return {Route::packed_in_passes, kWarpBits, Route::kDepths - 1};
  }

  /// Chooses enough lanes for one pass to hold the query, or half of its band. A traceback that
  /// must recompute passes gets at least a whole warp, because only a whole crew can do that.
  WEFT_DEVICE Route wide_route(const Grid& grid, unsigned min_bits) const {
    const std::int64_t half_band = (grid.band_right(0) - grid.band_left(0) + 1) / 2;
    const std::int64_t rows = std::min(grid.rows(), half_band);
    if (rows > kMaxRowsPerWarp) return {Route::block};
    Route route{Route::wide, min_bits};
    while (route.lane_bits < kWarpBits &&
           (route.lanes() * kWideRows < rows ||
            !Tiling(grid, batch.options, route.lanes(), batch.trace_bytes).keeps_decisions)) {
      ++route.lane_bits;
    }
    return route;
  }
};

struct Routes {
  cuda::Histogram bins;
  Array<Shape> shapes;
  Array<unsigned long long> words;  ///< the maximum working memory of a pair in each bin
};

Routes route_all(Stream& stream, const Router& router, std::size_t pairs) {
  Routes routes{.words = stream.zeros<unsigned long long>(Route::kNumbers)};
  const Array<std::uint8_t> numbers = stream.allocate<std::uint8_t>(pairs);
  std::uint8_t* const number = numbers.data();
  unsigned long long* const max_words = routes.words.data();
  routes.shapes = cuda::tabulate<Shape>(stream, pairs, [=] __device__(std::size_t item) {
    const Route route = router.route(item);
    number[item] = static_cast<std::uint8_t>(route.number());
    if (const unsigned long long words = router.words(item, route); words > 0) {
      atomicMax(&max_words[route.number()], words);
    }
    return router.shape(item, route);
  });
  routes.bins = cuda::histogram(stream, pairs, Route::kNumbers,
                                [=] __device__(std::size_t item) { return number[item]; });
  return routes;
}

/// The 16-bit kernel's cells for each multiprocessor in one launch, if the GPU has a display's
/// watchdog. At 10 instructions a cell, a multiprocessor that runs 64 x 10^9 a second takes a sixth
/// of the 2 s that are allowed.
constexpr std::uint64_t kPackedCellsUnderWatchdog = std::uint64_t{1} << 31;

/// Returns the positions, in the order of the bins, at which a new launch must start. A pair is not
/// divided, so a launch exceeds `max_cells` by less than one pair.
std::vector<std::uint64_t> cut_into_launches(Stream& stream, const Router& router,
                                             std::span<const ItemIndex> order,
                                             std::uint64_t max_cells) {
  const Array<std::uint64_t> cells = cuda::starts_of(
      stream, order.size(), [=] __device__(std::size_t at) { return router.work(order[at]); });
  const std::span<const std::uint64_t> before = cells.view();
  return stream.download(cuda::tabulate<std::uint64_t>(
      stream, total_of(stream, cells) / max_cells, [=] __device__(std::size_t launch) {
        return cuda::owner_of(before, (launch + 1) * max_cells - 1) + 1;
      }));
}

/// Adds to the counters, and returns whether a 16-bit score may have overflowed.
bool run_bins(Stream& stream, const Router& router, std::size_t pairs, int symbols,
              const Schedule& schedule, std::uint64_t max_cells, Counters& counters) {
  const Routes routes = route_all(stream, router, pairs);
  const std::vector<std::uint64_t> starts = stream.download(routes.bins.starts);
  const std::vector<unsigned long long> words = stream.download(routes.words);
  std::vector<std::uint64_t> cuts;
  if (max_cells > 0) cuts = cut_into_launches(stream, router, routes.bins.order.view(), max_cells);
  cuts.push_back(pairs);
  bool may_overflow = false;
  for (unsigned number = 0; number < Route::kNumbers; ++number) {
    const Route route = Route::of(number);
    if (starts[number] == starts[number + 1] || route.kind == Route::done) continue;
    if (route.kind == Route::too_long) throw Error("a pair is too long for scores of 32 bits");
    for (std::uint64_t first = starts[number], end = 0; first < starts[number + 1]; first = end) {
      end = std::min(*std::ranges::upper_bound(cuts, first), starts[number + 1]);
      const Bin bin{{end - first, routes.shapes.data(), routes.bins.order.data() + first},
                    route.lanes(),
                    words[number]};
      counters += router.packs ? run_packed(stream, router.batch, bin, route.packed_rows(), symbols,
                                            schedule)
                               : run_wide(stream, router.batch, bin, schedule);
    }
    const int highest = route.packed_rows() * int(route.lanes()) * router.batch.options.highest;
    may_overflow |=
        router.packs && (route.kind == Route::packed_in_passes || highest > kMaxPackedScore);
  }
  return may_overflow;
}

/// Uploads two substitution tables: the plain scores, and then the 16-bit kernel's, which have the
/// cost of a gap of length 1 added. Entries beyond the alphabet are 0.
Array<std::int8_t> upload_tables(Stream& stream, const Scoring& scoring) {
  std::array<std::int8_t, 2 * kTableSide * kTableSide> tables{};
  for (Symbol query = 0; query < scoring.symbols(); ++query) {
    for (Symbol target = 0; target < scoring.symbols(); ++target) {
      const int score = scoring(query, target);
      tables[query * kTableSide + target] = std::int8_t(score);
      tables[(kTableSide + query) * kTableSide + target] =
          std::int8_t(score + scoring.gaps().of(1));
    }
  }
  return stream.upload(std::span<const std::int8_t>(tables));
}

std::uint64_t min_per_vector_cost(const Schedule& schedule) {
  if (schedule.variant == kPerVector) return 0;
  for (const auto& [cost, variant] : schedule.variant_from) {
    if (variant == kPerVector) return cost;
  }
  return std::numeric_limits<std::uint64_t>::max();
}

}  // namespace

DeviceAlignments find(Stream& stream, std::span<const Pair> pairs, const Options& options,
                      const Schedule& schedule, std::uint64_t max_cells) {
  if (max_cells == 0 && stream.gpu().has_watchdog())
    max_cells = kPackedCellsUnderWatchdog * stream.gpu().multiprocessors();
  constexpr std::size_t kUsualRuns = 8;
  constexpr double kUsualTraceKilobytes = 1024;
  const bool traced = options.output == Output::cigar;
  const Array<std::int8_t> tables = upload_tables(stream, options.scoring);
  DeviceAlignments findings{.alignments = stream.allocate<DeviceAlignment>(pairs.size()),
                            .runs_used = traced ? kUsualRuns * pairs.size() : 0};
  // If the CIGARs need more room than that guess, the batch is aligned again with enough room.
  do {
    cuda::expect_indexable(findings.runs_used);
    findings.runs = stream.allocate<CigarRun>(findings.runs_used);
    const auto runs_wanted = stream.zeros<unsigned long long>(1);
    const DeviceBatch batch{options,
                            pairs.data(),
                            findings.alignments.data(),
                            tables.data(),
                            findings.runs.span(),
                            runs_wanted.data(),
                            std::int64_t(schedule.value_or(kTraceKilobytes, kUsualTraceKilobytes))
                                << 10};
    Router router{batch, can_pack(options), false, min_per_vector_cost(schedule),
                  cuda::warps_in_block(schedule) * kWarpLanes};
    const int symbols = options.scoring.symbols();
    if (run_bins(stream, router, pairs.size(), symbols, schedule, max_cells, findings.counters)) {
      router.packs = false;
      router.only_overflows = true;
      run_bins(stream, router, pairs.size(), symbols, schedule, max_cells, findings.counters);
    }
    if (traced) findings.runs_used = stream.fetch(runs_wanted.data());
  } while (findings.runs_used > findings.runs.size());
  findings.counters.items = pairs.size();
  return findings;
}

}  // namespace weft::sw::gpu
