#include "align/search/query_search.hpp"

#include <algorithm>

namespace gpualign::search {

std::span<const Hit> QueryHits::of(std::size_t query) const {
  return std::ranges::equal_range(hits, query, {}, &Hit::parent);
}

void QueryHits::describe(std::size_t query, const Scope& scope,
                         const std::function<void(const Hit&, const HitText&)>& visit) const {
  const Read& read = reads.all[query];
  for (std::span<const Hit> rest = of(query); !rest.empty();) {
    const std::span<const Hit> on_target = take_run(rest, &Hit::target);
    const std::size_t covered = letters_covered_by(on_target, queries[query].size());
    for (const Hit& hit : on_target) {
      HitText text(hit, read.name, read.bases, scope.targets, scope.request.scoring);
      text.covered = covered;
      text.bits = scope.criteria.bits(hit);
      text.expected = scope.criteria.expected(queries[query], hit);
      visit(hit, text);
    }
  }
}

QueryHits QuerySearch::run(const Fragments& fragments) {
  QueryHits found{fragments.reads};
  for (const Read& read : fragments.reads.all)
    found.queries.push_back(criteria_.query_of(read.name, read.bases));
  found.hits = hits_of(found.queries);
  return found;
}

std::vector<Hit> QuerySearch::hits_of(std::span<const Query> queries) {
  const std::span<const StoredHit> stored = graph_.run(criteria_.numbered(queries));
  const auto cigars = weft::HostMemory<AlignTargets::Columns>(graph_.columns()).column(Cigars{});
  std::vector<Hit> hits;
  for (const auto& [parent, target, window, corrected_score, first_run, runs] : stored) {
    const auto [columns, rows] = window.box;
    const std::span cigar = cigars.at(first_run, runs);
    weft::sw::Alignment alignment{window.score,  rows.begin,  rows.end,
                                  columns.begin, columns.end, {cigar.begin(), cigar.end()}};
    hits.push_back({parent, target, window.reverse, std::move(alignment), corrected_score});
  }
  return hits;
}

}  // namespace gpualign::search
