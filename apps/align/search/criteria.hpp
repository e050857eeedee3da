// Which hits a search reports, and their E-values. A threshold becomes a least score, so that
// integers decide each hit.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "align/search/base_bias.hpp"
#include "align/search/composition.hpp"
#include "align/search/items.hpp"
#include "align/search/request.hpp"
#include "align/search/significance.hpp"
#include "align/search/targets.hpp"

namespace gpualign::search {

class Criteria {
 public:
  /// Both must outlive it. Throws if the request has a greatest E-value, but its scoring has none.
  Criteria(const Request& request, const Targets& targets);

  /// Nothing if unrelated sequences align from end to end under the scoring.
  const std::optional<Significance>& significance() const { return significance_; }

  /// Throws, naming the query, at a letter that the scoring does not know, or at DNA for protein.
  Query query_of(std::string_view name, std::string_view letters) const;

  /// Whether the best hit of a target is reported whatever its E-value.
  bool takes_any_best_hit() const { return !request_.most_expected; }

  /// The least score with which a hit on this target may be reported, unless it is the target's
  /// best and `takes_any_best_hit`.
  int least_score(const Query& query, std::uint32_t target) const;

  /// The least score of any hit on a target but its best, however great an E-value is allowed.
  int least_further_score(const Query& query, std::uint32_t target) const;

  BaseBias bias_of(const Query& query, std::uint32_t target) const;

  /// The least score that is still sought on a target after `admits` has refused a hit on it. A
  /// biased protein has refused hits on thousands of targets. Searching them all again for weak
  /// hits would take longer than the rest of the search, so only clearly significant ones count.
  int least_score_behind_bias(const Query& query, std::uint32_t target) const;

  /// Sets the hit's adjusted score, and returns whether the hit is reported. That score is the
  /// lower of those of composition.hpp and base_bias.hpp, but a near copy of the whole query keeps
  /// more.
  bool admits(const Query& query, Hit& hit, bool is_best_of_target) const;

  /// Whether the query's hits hold no exact match, and the greatest E-value would rule one out.
  bool may_hide_exact_match(const Query& query, std::span<const Hit> hits) const;

  // Both are NaN if there is no `significance`.
  double bits(const Hit& hit) const;
  double expected(const Query& query, const Hit& hit) const;

 private:
  Strands masked(const Strands& strands) const;
  int least_score(const Query& query, std::size_t target_length, BaseBias bias) const;
  SearchSize size_of(const Query& query, std::size_t target_length) const;
  int least_exact_score(const Query& query, std::size_t target_length) const;
  int least_significant_score(const Query& query, std::size_t target_length) const;

  const Request& request_;
  const Targets& targets_;
  std::optional<Significance> significance_;
  std::optional<Composition> composition_;
  std::vector<double> at_contents_;  ///< of the targets; empty unless they have a `BaseBias`
  std::vector<std::size_t> sampled_lengths_;  ///< from the shortest target's to the longest's
};

}  // namespace gpualign::search
