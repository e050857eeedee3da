// The modules of top_hits.design. A query is scored against every target, its best targets are
// kept, and only those are aligned. The other designs for search replace the first module with one
// of filters/stages.hpp.
//
// Thresholds come from exp and log, which a GPU rounds differently. So ScoreTargets and
// AlignTargets make their decisions on the host, and run only Smith-Waterman on their device.
#pragma once

#include <weft/pipeline/cpu_arrays.hpp>

#include "align/batch/stage.hpp"
#include "align/search/hit_finder.hpp"
#include "align/search/scope.hpp"

namespace gpualign::search {

// Smith-Waterman on a module's device. gpu_forms.cu defines the overload for a GPU.
Align align_on(weft::CpuArrays& arrays, const Scope& scope);
Align align_on(weft::cuda::GpuArrays& arrays, const Scope& scope);

/// The probes of one query against one target: one for each window, and for DNA on each strand.
struct ProbesOfTarget {
  Probe blank;  ///< lacks only the window
  Tiling::Grid grid;
  std::size_t strands;

  constexpr std::size_t size() const { return grid.size() * strands; }

  constexpr Probe operator[](std::size_t i) const {
    return {blank.parent, blank.target, blank.query, {grid[i / strands], i % strands == 1}};
  }
};

/// Emits each query's probes for every target, unless the query is too short to have a hit.
struct EachTarget : weft::ArrayStage<NumberedQuery, Probe> {
  using Context = const Scope;

  template <class Executor>
  static void fire(std::span<const NumberedQuery> queries, const Scope& scope, Executor& executor) {
    const std::span lengths = executor.per_batch(scope.targets->lengths());
    const std::uint32_t first_number = scope.targets->first_number();
    const Tiling tiling = scope.tiling;
    const std::size_t strands = scope.request.strands();
    executor.emit_ranges(queries.size() * lengths.size(), [=] WEFT_PORTABLE(std::size_t i) {
      const NumberedQuery& query = queries[i / lengths.size()];
      const auto index = static_cast<std::uint32_t>(i % lengths.size());
      return ProbesOfTarget{{query.parent, first_number + index, query.query},
                            tiling.grid(query.length, lengths[index]),
                            query.may_have_hits ? strands : 0};
    });
  }
};

/// A query's best score so far on its current target, whose probes may span several firings.
struct Leader {
  std::uint32_t target;
  int score;
};

struct LeadingScores : weft::Column<Leader, "leading_scores"> {};

/// Scores the probes, and emits those that may hold a hit.
struct ScoreTargets : weft::ArrayStage<Probe, Probe> {
  using Context = const Scope;
  using Columns = weft::Uses<weft::Writes<LeadingScores>>;

  static std::vector<weft::Variant> variants() { return weft::sw::SmithWaterman::variants(); }

  static void fire(std::span<const Probe> probes, const Scope& scope, auto& executor) {
    executor.emit_from_host(promising(executor.to_host(probes), scope,
                                      align_on(executor.arrays, scope),
                                      executor.host_memory().column(LeadingScores{})));
  }

  static std::vector<Probe> promising(std::span<const Probe> probes, const Scope& scope,
                                      const Align& align, std::span<Leader> leaders);
};

/// Emits the probes of the targets that may be among the top N, grouped by target with the best
/// probe first. Targets are ordered by their best probes, and a tie goes to the earlier target.
struct KeepTop : weft::PerParent<Probe, Channel<Probe>> {
  using Context = const Scope;

  std::size_t max_targets;

  // An E-value is known only after the alignment, and may rule out any number of targets.
  KeepTop(const Scope& scope, auto& /*memory*/)
      : max_targets(scope.criteria.takes_any_best_hit() ? scope.request.top : SIZE_MAX) {}

  WEFT_PORTABLE void operator()(FamilyOf<Probe> query, weft::ScratchSpace& scratch,
                                auto& emit) const {
    std::span<Probe> probes = query.elements;
    if (!ranges::is_sorted(probes, {}, &Probe::target)) ranges::sort(probes, {}, &Probe::target);
    weft::ScratchVector<std::span<Probe>> targets(scratch);
    while (!probes.empty()) {
      ranges::sort(targets.push_back(take_run(probes, &Probe::target)), {},
                   [](const Probe& probe) { return probe.window.rank(); });
    }
    ranges::partial_sort(targets, targets.begin() + std::min(max_targets, targets.size()), {},
                         [](std::span<Probe> target) { return target.front().rank(); });
    for (std::size_t i = 0; i < targets.size(); ++i) {
      if (i >= max_targets && !targets[i].front().holds_piece) continue;
      for (const Probe& probe : targets[i]) emit(probe);
    }
  }
};

/// Finds a query's hits on each target in turn, until no other target can be among the top N.
struct AlignTargets : weft::ArrayStage<Probe, StoredHit> {
  using Context = const Scope;
  using Columns = weft::Uses<weft::Writes<Cigars>>;
  static constexpr bool kWholeFamilies = true;

  static std::vector<weft::Variant> variants() { return weft::sw::SmithWaterman::variants(); }

  static void fire(std::span<const Probe> probes, const Scope& scope, auto& executor) {
    const auto on_host = executor.to_host(probes);
    for (std::span<const Probe> rest = on_host; !rest.empty();) {
      executor.emit_from_host(hits(take_run(rest, &Probe::parent), scope,
                                   align_on(executor.arrays, scope),
                                   executor.host_memory().column(Cigars{})));
    }
  }

  static std::vector<StoredHit> hits(std::span<const Probe> probes, const Scope& scope,
                                     const Align& align, weft::ArenaView<CigarRun> cigars);
};

}  // namespace gpualign::search
