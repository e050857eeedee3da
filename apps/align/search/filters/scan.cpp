#include <weft/pipeline/cpu_arrays.hpp>

#include "align/search/filters/scanned_queries.hpp"
#include "align/search/filters/stages.hpp"

namespace gpualign::search {

/// The queries of a group share the work of looking up the targets' scores. With more letters than
/// this, their state would not stay in a core's L2 cache. Each query needs a byte for each target.
GroupLimits limits_of_a_scan(weft::sw::ScanKind kind) {
  return {.queries = 48, .letters = kind == weft::sw::ScanKind::gapped ? 2048U : 4096U};
}

Filter scan_on(weft::CpuArrays& arrays, const Scope& scope, weft::sw::ScanKind kind) {
  return [&, kind](std::span<const NumberedQuery> group, std::size_t max_matches) {
    const ScannedQueries queries(group);
    return matches_by_volume(
        *scope.targets, max_matches, [&](const Volume& volume, std::size_t limit) {
          const std::size_t targets = volume.by_length().size();
          std::vector<weft::sw::ScanScore> scores(group.size() * targets);
          arrays.run(weft::sw::Scan(
              {scope.request.scoring, kind, queries.symbols.view(), volume.by_length(), scores}));
          std::vector<Match> matches;
          for (std::uint32_t query = 0; query < group.size() && matches.size() <= limit; ++query) {
            for (std::uint32_t place = 0; place < targets; ++place) {
              if (scores[query * targets + place] >= queries.min_scores[query])
                matches.push_back({query, place});
            }
          }
          return matches;
        });
  };
}

}  // namespace gpualign::search
