#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <weft/pipeline/graph.hpp>
#include <weft/pipeline/runner.hpp>

#include "align/input/fragments.hpp"
#include "align/search/hit_text.hpp"
#include "align/search/stages.hpp"

namespace gpualign::search {

/// Some queries and their hits.
struct QueryHits {
  Reads reads;
  std::span<const Query> queries;  ///< one for each read
  std::span<const Hit> hits;       ///< by query, then by target from the best down, then by score

  std::span<const Hit> of(std::size_t query) const;

  /// Describes each hit of one query, in order.
  std::vector<HitText> texts_of(std::size_t query, const Scope& scope) const;
};

/// One thread's graph, from queries to their hits.
class QuerySearch {
 public:
  QuerySearch(Scope& scope, const weft::Design& design, const weft::Registry& kernels)
      : criteria_(scope.criteria), graph_(design, kernels, &scope) {}

  /// The result is valid until the next call.
  QueryHits run(const Fragments& fragments);

  weft::Report report() const { return graph_.report(); }

 private:
  const Criteria& criteria_;
  weft::Graph<NumberedQuery, Hit> graph_;
  std::vector<Query> queries_;
  std::vector<NumberedQuery> numbered_;
};

/// Runs a database search on the CPU.
class SearchRunner : public weft::Runner<QuerySearch> {
 public:
  static constexpr std::size_t kUsualBatch = 1024;  ///< in queries

  /// `setup` gives the designs. The scope and the kernels must outlive the runner.
  SearchRunner(weft::RunnerSetup setup, Scope& scope, const weft::Registry& kernels,
               std::size_t batch_size = kUsualBatch);

  /// The bytes of queries to put in one batch, so that a batch takes a fraction of a second.
  std::size_t batch_bytes() const { return batch_bytes_; }

 private:
  std::size_t batch_bytes_;
};

}  // namespace gpualign::search
