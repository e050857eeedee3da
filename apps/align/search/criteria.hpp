// Decides which hits a search reports, and computes their E-values. Each E-value threshold is
// converted to a minimum score, so that integers decide each hit.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "align/search/base_bias.hpp"
#include "align/search/composition.hpp"
#include "align/search/database/targets.hpp"
#include "align/search/items.hpp"
#include "align/search/request.hpp"
#include "align/search/significance.hpp"

namespace gpualign::search {

class Criteria {
 public:
  /// The request must outlive this object. Throws if it needs E-values, but its scoring has none.
  Criteria(const Request& request, const DatabaseSize& database);

  /// The statistics of the scoring, or nullopt if unrelated sequences align from end to end under
  /// it.
  const std::optional<Significance>& significance() const { return significance_; }

  /// Appends the query, or each of its frames, encoded and with its score thresholds. Throws,
  /// naming the query, if it has a letter that the scoring does not know, or if it looks like DNA
  /// where protein is expected.
  void add_query(std::string_view name, std::string_view letters,
                 std::vector<Query>& queries) const;

  /// Returns the graph's input for these queries, which must outlive it.
  std::vector<NumberedQuery> numbered(std::span<const Query> queries) const;

  /// Whether the best hit of a target is reported whatever its E-value.
  bool takes_any_best_hit() const { return !request_.max_evalue; }

  /// Whether a hit on a typical target needs so high a score that few seeds suffice to find it. The
  /// scoring must have E-values.
  bool reports_only_strong_hits(const Query& query) const;

  /// The minimum raw score with which a hit on this target can be reported. It does not apply to
  /// the target's best hit if `takes_any_best_hit` is true.
  int min_score(const Query& query, const Target& target) const;

  /// The minimum score of any hit on a target other than its best, however high the maximum E-value
  /// is.
  int min_further_score(const Query& query, const Target& target) const;

  BaseBias bias_of(const Query& query, const Target& target) const;

  /// The minimum score that is still sought on a target after `admits` has refused a hit on it. A
  /// biased protein has refused hits on thousands of targets. Searching them all again for weak
  /// hits would take longer than the rest of the search, so only clearly significant ones count.
  int min_score_behind_bias(const Query& query, const Target& target) const;

  /// Sets the hit's adjusted score, `corrected_score`, and returns whether the hit is reported. The
  /// adjusted score is the lower of the two that composition.hpp and base_bias.hpp define, except
  /// that a near copy of the whole query keeps more of its raw score.
  bool admits(const Query& query, const Target& target, Hit& hit, bool is_best_of_target) const;

  /// Whether the query has no exact match among its hits, and the maximum E-value would reject one.
  bool may_hide_exact_match(const Query& query, std::span<const Hit> hits) const;

  // A hit's bit score and its E-value. Both are NaN if `significance` is nullopt.
  double bits(const Hit& hit) const;
  double expected(const Query& query, const Hit& hit) const;

 private:
  Query query_of(std::string_view name, std::string_view letters) const;
  int min_score_on_mean_target(const Query& query) const;
  int min_filter_score(const Query& query) const;
  Strands masked(const Strands& strands) const;
  int min_score(const Query& query, std::size_t target_length, BaseBias bias) const;
  SearchSize size_of(const Query& query, std::size_t target_length) const;
  int min_exact_score(const Query& query, std::size_t target_length) const;
  int min_significant_score(const Query& query, std::size_t target_length) const;

  const Request& request_;
  DatabaseSize database_;
  std::optional<Significance> significance_;
  std::optional<Composition> composition_;
  /// Lengths in steps from the shortest target's to the longest target's.
  std::vector<std::size_t> sampled_lengths_;
};

}  // namespace gpualign::search
