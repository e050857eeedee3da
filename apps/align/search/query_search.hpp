#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include <weft/pipeline/graph.hpp>

#include "align/input/fragments.hpp"
#include "align/search/hit_text.hpp"
#include "align/search/scope.hpp"

namespace gpualign::search {

/// Some queries and their hits.
struct QueryHits {
  const Search& search;
  Reads reads;
  std::vector<Query> queries;  ///< for each read, one for each of its frames
  std::vector<Hit> hits;       ///< by read, then by target from the best down, then by score

  const Query& query(std::size_t read, std::size_t frame = 0) const {
    return queries[read * search.request.frames() + frame];
  }

  std::span<const Hit> of(std::size_t read) const;

  /// Visits each hit of one read, in order, with its description.
  void describe(std::size_t read,
                const std::function<void(const Hit&, const HitText&)>& visit) const;
};

/// One thread's graph, from queries to their hits.
class QuerySearch {
 public:
  QuerySearch(const Search& search, const weft::Design& design, const weft::Registry& kernels,
              std::any stream)
      : scope_{search}, graph_(design, kernels, &std::as_const(scope_), std::move(stream)) {}

  QueryHits run(const Fragments& fragments);
  std::vector<Hit> hits_of(std::span<const Query> queries);
  weft::Report report() const { return graph_.report(); }

 private:
  std::vector<NumberedQuery> filtered_too_hard(std::span<const NumberedQuery> queries,
                                               std::span<const Hit> hits) const;
  std::vector<Hit> hits_in_all_parts(std::span<const NumberedQuery> queries);
  void add_hits_in_part(std::span<const NumberedQuery> queries, std::vector<Hit>& hits);
  void keep_top(std::vector<Hit>& hits);

  Scope scope_;
  weft::Graph<NumberedQuery, StoredHit> graph_;
};

}  // namespace gpualign::search
