// The filters as modules. Each takes the place of EachTarget, and emits only some of its probes.
#pragma once

#include <functional>

#include <weft/kernels/smith_waterman/scan.hpp>
#include <weft/pipeline/stage_shapes.hpp>

#include "align/search/filters/matches.hpp"

namespace gpualign::search {

// The filters on a module's device. gpu_filters.cu defines the overloads for a GPU.
Filter scan_on(weft::CpuArrays& arrays, const Scope& scope, weft::sw::ScanKind kind);
Filter scan_on(weft::cuda::GpuArrays& arrays, const Scope& scope, weft::sw::ScanKind kind);
Filter join_on(weft::CpuArrays& arrays, const Scope& scope);
Filter join_on(weft::cuda::GpuArrays& arrays, const Scope& scope);

GroupLimits limits_of_a_scan(weft::sw::ScanKind kind);
GroupLimits limits_of_a_join(const MemoryBudget& budget);

EmitProbes emitter_of(auto& executor) {
  return [&executor](std::span<const Probe> probes) { executor.emit_from_host(probes); };
}

/// Emits the probes of the targets whose scan reaches the query's `min_filter_score`. A gapped scan
/// never scores less than Smith-Waterman, so it loses no hit.
template <weft::sw::ScanKind kKind>
struct ScanTargets : weft::ArrayStage<NumberedQuery, Probe> {
  using Context = const Scope;

  static std::vector<weft::Variant> variants() { return weft::sw::Scan::variants(); }

  static void fire(std::span<const NumberedQuery> queries, const Scope& scope, auto& executor) {
    emit_matches(executor.to_host(queries), scope, limits_of_a_scan(kKind),
                 scan_on(executor.arrays, scope, kKind), emitter_of(executor));
  }
};

/// Emits the probes of the targets in which a seed of the query extends, with no gaps, to its
/// `min_filter_score`: see spaced_seeds.hpp.
struct JoinSeeds : weft::ArrayStage<NumberedQuery, Probe> {
  using Context = const Scope;

  static void fire(std::span<const NumberedQuery> queries, const Scope& scope, auto& executor) {
    emit_matches(executor.to_host(queries), scope, limits_of_a_join(scope.search.budget),
                 join_on(executor.arrays, scope), emitter_of(executor));
  }
};

/// For DNA: emits the probes whose windows hold a seed of the query. It looks the seeds up in the
/// mapper's index, on the host.
struct SeededWindows : weft::ArrayStage<NumberedQuery, Probe> {
  using Context = const Scope;

  static void fire(std::span<const NumberedQuery> queries, const Scope& scope, auto& executor) {
    for (const NumberedQuery& query : executor.to_host(queries)) {
      if (const std::vector probes = probes_of(query, scope); !probes.empty())
        executor.emit_from_host(probes);
    }
  }

  static std::vector<Probe> probes_of(const NumberedQuery& query, const Scope& scope);
};

}  // namespace gpualign::search
