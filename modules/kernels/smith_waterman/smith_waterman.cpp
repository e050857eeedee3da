#include <weft/kernels/smith_waterman/reference.hpp>
#include <weft/kernels/smith_waterman/smith_waterman.hpp>

#include <hwy/highway.h>

#include <algorithm>
#include <atomic>

#include <weft/core/error.hpp>
#include <weft/cpu/execute.hpp>
#include <weft/kernels/smith_waterman/pruning.hpp>

namespace weft::sw {
namespace {

void check(const Options& options) {
  const bool free_end = options.mode == Mode::local || options.mode == Mode::extension;
  if (!free_end && (options.band || options.end_bonus != 0)) {
    throw Error("only local alignment and extension take a band or an end bonus");
  }
  if (options.start_bonus && options.mode != Mode::local) {
    throw Error("only local alignment takes a start bonus");
  }
  if (options.drop_off && options.mode != Mode::extension) {
    throw Error("only extension takes a drop-off");
  }
  for (const int value :
       {options.end_bonus, options.start_bonus.value_or(0), options.drop_off.value_or(0)}) {
    if (value < 0 || value >= kScoreLimit / 4) {
      throw Error("a bonus or drop-off must be from 0 to {}", kScoreLimit / 4 - 1);
    }
  }
}

/// Whether every symbol is below `symbols`. The loop is bound by memory, so the baseline SIMD
/// target is fast enough. The last vector overlaps the one before it.
bool is_within(Sequence sequence, Symbol symbols) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::ScalableTag<Symbol> d;
  if (sequence.size() < hn::Lanes(d)) {
    return std::ranges::all_of(sequence, [&](Symbol symbol) { return symbol < symbols; });
  }
  auto largest = hn::LoadU(d, sequence.last(hn::Lanes(d)).data());
  for (std::size_t at = 0; at + hn::Lanes(d) < sequence.size(); at += hn::Lanes(d)) {
    largest = hn::Max(largest, hn::LoadU(d, &sequence[at]));
  }
  return hn::AllTrue(d, hn::Lt(largest, hn::Set(d, symbols)));
}

/// Returns why the pair cannot be aligned, or null if it can.
const char* fault_of(const Pair& pair, const Options& options) {
  const Symbol symbols = options.scoring.symbols();
  if (!is_within(pair.query, symbols) || !is_within(pair.target, symbols)) {
    return "holds a symbol that is not in the alphabet";
  }
  if (pair.diagonal != 0 && options.mode != Mode::local) {
    return "has a diagonal, which only local alignment takes";
  }
  if (!Grid(pair, options).fits_32_bits(options)) return "is too long for scores of 32 bits";
  return nullptr;
}

/// Throws for the invalid pair with the lowest index, regardless of which thread finds one first.
void check(std::span<const Pair> pairs, const Options& options) {
  std::atomic<bool> faulty = false;
  for_each_item(pairs.size(), [&](std::size_t i) {
    if (fault_of(pairs[i], options) != nullptr) faulty = true;
  });
  for (std::size_t i = 0; faulty && i < pairs.size(); ++i) {
    if (const char* fault = fault_of(pairs[i], options)) throw Error("pair {} {}", i, fault);
  }
}

/// All lanes record traceback decisions at once, for as many rows and columns as the largest pair
/// has. These limits keep that memory under 128 MB.
bool traceable_in_a_lane(const Pair& pair, const Options& options) {
  const Grid grid(pair, options);
  const std::int64_t slots = options.band ? 2 * std::int64_t{*options.band} : grid.rows();
  return slots <= 1024 && grid.columns() <= 4096;
}

/// A lane holds its whole band, even where the query is shorter. One cost for both kinds of gap
/// saves it two registers and an operation.
bool suits_a_lane(const Pair& pair, const Options& options) {
  constexpr std::uint32_t kWidestBand = 4096;
  if (options.band > kWidestBand || !options.scoring.gaps_by_kind().are_equal()) return false;
  return options.output != Output::cigar || traceable_in_a_lane(pair, options);
}

bool wants_edit_distances(const Options& options) {
  return options.mode == Mode::global && options.output != Output::cigar &&
         options.scoring.counts_edits();
}

/// Whether a pair is faster across the vector than in a lane beside the others, all of which have
/// `total` cells. A cell takes about three times as long across the vector, where there are 16
/// lanes of 16 bits, and a lane is busy until its pair ends. Only that variant prunes a global
/// alignment.
bool is_faster_alone(const Grid& grid, const Options& options, std::uint64_t total) {
  constexpr std::int64_t kRowsToPrune = 1000;
  return grid.shape().cost() > total / 5 ||
         (grid.rows() >= kRowsToPrune && Pruning::pays(grid, options));
}

struct Division {
  std::vector<ItemIndex> in_lanes;
  std::vector<ItemIndex> across_vectors;
};

/// Gives each item to the named variant if that can align it. If no variant is named, each item
/// goes to the one that is faster for it.
Division divide(ItemList items, std::span<const Pair> pairs, const Options& options,
                std::string_view variant) {
  const auto divide_by = [&](const auto& goes_in_a_lane) {
    Division division;
    for (const ItemIndex item : items)
      (goes_in_a_lane(pairs[item]) ? division.in_lanes : division.across_vectors).push_back(item);
    return division;
  };
  if (variant == kPerVector) return {{}, {items.begin(), items.end()}};
  if (wants_edit_distances(options)) {
    return divide_by([](const Pair& pair) {
      return std::max(std::ssize(pair.query), std::ssize(pair.target)) <= kLongestEditInALane;
    });
  }
  if (!variant.empty())
    return divide_by([&](const Pair& pair) { return suits_a_lane(pair, options); });
  std::uint64_t total = 0;
  for (const ItemIndex item : items) total += Grid(pairs[item], options).shape().cost();
  return divide_by([&](const Pair& pair) {
    return suits_a_lane(pair, options) && !is_faster_alone(Grid(pair, options), options, total);
  });
}

}  // namespace

void check_batch(const Options& options, std::span<const Pair> pairs,
                 std::span<const Alignment> alignments) {
  if (pairs.size() != alignments.size()) {
    throw Error("there are {} pairs, but room for {} alignments", pairs.size(), alignments.size());
  }
  check(options);
  check(pairs, options);
}

std::vector<Variant> SmithWaterman::variants() {
  const auto demand = [](double operations_per_cell, double bytes_per_cell) {
    return [=](Shape shape) {
      const auto cells = static_cast<double>(shape.cost());
      return Demand{cells * operations_per_cell, cells * bytes_per_cell};
    };
  };
  return {
      {.name = kPerLane, .parameters = {kTraceKilobytes}, .demand = demand(11, 1.25)},
      {.name = kPerVector,
       .exclusions = without_compaction("one alignment fills the vector, so no lane ends early"),
       .parameters = {kTraceKilobytes},
       .demand = demand(88, 5)}};
}

SmithWaterman::SmithWaterman(const Options& options, std::span<const Pair> pairs,
                             std::span<Alignment> alignments, Workspace& workspace)
    : options_(options), pairs_(pairs), alignments_(alignments), workspace_(workspace) {
  check_batch(options, pairs, alignments);
}

Shape SmithWaterman::shape(ItemIndex item) const { return Grid(pairs_[item], options_).shape(); }

void SmithWaterman::run(ItemList items, const Schedule& schedule, Counters& counters) const {
  auto [in_lanes, across_vectors] = divide(items, pairs_, options_, schedule.variant);
  std::vector<ItemIndex> deferred;
  const Pass pass{options_, schedule, pairs_, alignments_, workspace_.local(), counters, deferred};
  if (wants_edit_distances(options_)) return run_edit_distances(pass, in_lanes, across_vectors);
  const auto widen_until_done = [&](auto run_pass, std::vector<ItemIndex>& pending) {
    for (int bits = 8; !pending.empty(); bits *= 2) {
      std::erase_if(pending, [&](ItemIndex item) {
        const bool overflows = pairs_[item].likely_score >= (std::int64_t{1} << bits) - 1;
        if (overflows) deferred.push_back(item);
        return overflows;
      });
      run_pass(pass, pending, bits);
      pending = std::exchange(deferred, {});
    }
  };
  widen_until_done(run_per_lane, in_lanes);
  widen_until_done(run_per_vector, across_vectors);
}

void SmithWaterman::run_reference() const {
  std::ranges::transform(pairs_, alignments_.begin(),
                         [&](const Pair& pair) { return align_reference(pair, options_); });
}

std::vector<Alignment> align(std::span<const Pair> pairs, const Options& options,
                             const Schedule& schedule) {
  std::vector<Alignment> alignments(pairs.size());
  Workspace workspace;
  execute(SmithWaterman(options, pairs, alignments, workspace), schedule);
  return alignments;
}

}  // namespace weft::sw
