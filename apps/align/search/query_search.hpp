#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include <weft/pipeline/graph.hpp>

#include "align/input/fragments.hpp"
#include "align/search/hit_text.hpp"
#include "align/search/stages.hpp"

namespace gpualign::search {

/// Some queries and their hits.
struct QueryHits {
  Reads reads;
  std::vector<Query> queries;  ///< one for each read
  std::vector<Hit> hits;       ///< by query, then by target from the best down, then by score

  std::span<const Hit> of(std::size_t query) const;

  /// Visits each hit of one query, in order, with its description.
  void describe(std::size_t query, const Scope& scope,
                const std::function<void(const Hit&, const HitText&)>& visit) const;
};

/// One thread's graph, from queries to their hits.
class QuerySearch {
 public:
  QuerySearch(const Scope& scope, const weft::Design& design, const weft::Registry& kernels,
              std::any stream)
      : criteria_(scope.criteria), graph_(design, kernels, &scope, std::move(stream)) {}

  QueryHits run(const Fragments& fragments);
  std::vector<Hit> hits_of(std::span<const Query> queries);
  weft::Report report() const { return graph_.report(); }

 private:
  const Criteria& criteria_;
  weft::Graph<NumberedQuery, StoredHit> graph_;
};

}  // namespace gpualign::search
