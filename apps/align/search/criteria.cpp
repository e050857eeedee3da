#include "align/search/criteria.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <string>

#include <weft/core/error.hpp>

#include "align/files/printable.hpp"
#include "align/output/other_strand.hpp"

namespace gpualign::search {
namespace {

/// The maximum E-value at which a hit counts as clearly significant.
constexpr double kClearlySignificant = 1e-3;

/// Weak hits, such as the exact matches of a query of a few letters, lie all over a genome. Where
/// chance would give more than this many hits, only the best hit of a target is reported.
constexpr double kMaxHitsByChance = 1000;

/// A hit that matches the whole query is what the user seeks, however repetitive the query is. So
/// its adjusted score is at least its raw score minus this much for each point by which it falls
/// short of an exact match.
constexpr std::int64_t kCostOfAMissingPoint = 2;

constexpr double kNoStatistic = std::numeric_limits<double>::quiet_NaN();

int score_as_near_copy(const Query& query, int score) {
  const std::int64_t missing = std::max(query.exact_score - score, 0);
  return static_cast<int>(std::max<std::int64_t>(score - kCostOfAMissingPoint * missing, 0));
}

/// The inverse of `score_as_near_copy`: the minimum score for which it gives `adjusted` or more.
int min_near_copy_score(const Query& query, int adjusted) {
  const std::int64_t spare = std::max(query.exact_score - adjusted, 0);
  return std::max(adjusted,
                  query.exact_score - static_cast<int>(spare / (kCostOfAMissingPoint + 1)));
}

/// The best local score of a sequence against itself. An ambiguous letter lowers it.
int self_score(weft::sw::Sequence symbols, const weft::sw::Scoring& scoring) {
  int best = 0;
  int stretch = 0;
  for (const weft::sw::Symbol symbol : symbols) {
    stretch = std::max(stretch + scoring(symbol, symbol), 0);
    best = std::max(best, stretch);
  }
  return best;
}

/// Target lengths from the shortest to the longest, each a quarter more than the one before. An
/// E-value changes little over such a step, so these lengths represent all the targets.
std::vector<std::size_t> sampled_lengths_of(const Targets& targets) {
  if (targets.lengths.empty()) return {1};
  const auto [shortest, longest] = std::ranges::minmax(targets.lengths);
  std::vector<std::size_t> lengths;
  for (std::size_t length = shortest; length < longest; length += length / 4 + 1)
    lengths.push_back(length);
  lengths.push_back(std::max(longest, 1U));
  return lengths;
}

}  // namespace

Criteria::Criteria(const Request& request, const Targets& targets)
    : request_(request),
      targets_(targets),
      significance_(Significance::of(request.scoring)),
      sampled_lengths_(sampled_lengths_of(targets)) {
  if (significance_) {
    composition_.emplace(request.scoring, significance_->ungapped());
    if (request.scoring.is_dna())
      std::ranges::transform(targets.symbols, std::back_inserter(at_contents_), at_content_of);
  } else if (request.max_evalue) {
    throw weft::Error(
        "these scores have no E-values, because unrelated sequences align from end to end: make "
        "mismatches or gaps cost more, or leave out --evalue");
  }
}

Query Criteria::query_of(std::string_view name, std::string_view letters) const {
  const weft::sw::Scoring& scoring = request_.scoring;
  refuse_dna_as_protein(excerpt(name), {&letters, 1}, scoring);
  std::string other(scoring.is_dna() ? letters : "");
  reverse_complement_letters(letters.substr(0, other.size()), other.data());
  Query query{{encode(name, letters, scoring), encode(name, other, scoring)}};
  query.exact_score = self_score(query.symbols.forward, scoring);
  if (scoring.is_dna() && composition_) {
    query.masked = masked(query.symbols);
    query.at_content = at_content_of(query.symbols.forward);
  }

  // The minimum is lowered by one point to allow for target lengths between the sampled ones.
  int lowest = std::numeric_limits<int>::max();
  for (const std::size_t length : sampled_lengths_)
    lowest = std::min(lowest, min_score(query, length, {}) - (sampled_lengths_.size() > 1 ? 1 : 0));
  query.min_score = std::max(lowest, request_.min_score);
  query.min_unscreened_score = std::min(min_near_copy_score(query, query.min_score),
                                        Composition::kLongRepeat * scoring.highest());
  return query;
}

std::vector<NumberedQuery> Criteria::numbered(std::span<const Query> queries) const {
  std::vector<NumberedQuery> items;
  for (std::uint32_t number = 0; const Query& query : queries) {
    const int threshold = takes_any_best_hit() ? request_.min_score : query.min_score;
    items.push_back({number++, static_cast<std::uint32_t>(query.size()),
                     std::ssize(query) * request_.scoring.highest() >= threshold, &query});
  }
  return items;
}

int Criteria::min_score(const Query& query, std::uint32_t target) const {
  return min_score(query, targets_.lengths[target], bias_of(query, target));
}

int Criteria::min_further_score(const Query& query, std::uint32_t target) const {
  if (!significance_) return 1;
  const std::size_t length = targets_.lengths[target];
  return significance_->min_score(kMaxHitsByChance,
                                  {query.size(), length, request_.strands() * length});
}

BaseBias Criteria::bias_of(const Query& query, std::uint32_t target) const {
  if (at_contents_.empty()) return {};
  return {request_.scoring, significance_->ungapped(), query.at_content, at_contents_[target]};
}

int Criteria::min_score_behind_bias(const Query& query, std::uint32_t target) const {
  if (takes_any_best_hit() || request_.scoring.is_dna()) return query.min_score;
  return significance_->min_score(kClearlySignificant, size_of(query, targets_.lengths[target]));
}

bool Criteria::admits(const Query& query, Hit& hit, bool is_best_of_target) const {
  const weft::sw::Pair pair{query.symbols[hit.reverse], targets_.symbols[hit.target]};
  const int score = hit.alignment.score;
  const int unbiased =
      std::min(bias_of(query, hit.target).discounted(score),
               composition_ ? composition_->corrected_score(pair, hit.alignment) : score);
  hit.corrected_score = std::max(unbiased, score_as_near_copy(query, score));
  if (score < request_.min_score) return false;
  if (takes_any_best_hit() && is_best_of_target) return true;
  if (score >= min_exact_score(query, pair.target.size())) return true;
  return hit.corrected_score >= min_significant_score(query, pair.target.size());
}

bool Criteria::may_hide_exact_match(const Query& query, std::span<const Hit> hits) const {
  if (takes_any_best_hit() || query.size() == 0) return false;
  if (!hits.empty() && hits.front().alignment.score >= query.exact_score) return false;
  return query.exact_score < min_significant_score(query, sampled_lengths_.back());
}

double Criteria::bits(const Hit& hit) const {
  return significance_ ? significance_->bits(hit.alignment.score) : kNoStatistic;
}

double Criteria::expected(const Query& query, const Hit& hit) const {
  const SearchSize size = size_of(query, targets_.lengths[hit.target]);
  return significance_ ? significance_->expected(hit.corrected_score, size) : kNoStatistic;
}

Strands Criteria::masked(const Strands& strands) const {
  Strands result = strands;
  for (std::vector<weft::sw::Symbol>* const strand : {&result.forward, &result.reverse}) {
    const std::vector<InRepeat> repeats = composition_->repeats_in(*strand, 0, strand->size());
    for (std::size_t i = 0; i < repeats.size(); ++i) {
      if (repeats[i] == InRepeat::copies) (*strand)[i] = weft::sw::Scoring::kAmbiguousBase;
    }
  }
  return result.forward == strands.forward && result.reverse == strands.reverse ? Strands()
                                                                                : result;
}

int Criteria::min_score(const Query& query, std::size_t target_length, BaseBias bias) const {
  const int adjusted = min_significant_score(query, target_length);
  return std::max(std::min({bias.needed_for(adjusted), min_near_copy_score(query, adjusted),
                            min_exact_score(query, target_length)}),
                  request_.min_score);
}

SearchSize Criteria::size_of(const Query& query, std::size_t target_length) const {
  return {query.size(), target_length, request_.strands() * targets_.total_length};
}

/// The minimum score at which a hit is reported as an exact match, whatever its adjusted score.
int Criteria::min_exact_score(const Query& query, std::size_t target_length) const {
  if (!takes_any_best_hit()) return std::numeric_limits<int>::max();
  if (!significance_) return query.exact_score;
  return std::max(query.exact_score,
                  significance_->min_score(kMaxHitsByChance, size_of(query, target_length)));
}

int Criteria::min_significant_score(const Query& query, std::size_t target_length) const {
  if (!significance_) return std::numeric_limits<int>::max();
  return significance_->min_score(request_.max_evalue.value_or(kClearlySignificant),
                                  size_of(query, target_length));
}

}  // namespace gpualign::search
