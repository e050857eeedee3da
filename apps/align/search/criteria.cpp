#include "align/search/criteria.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include <weft/core/error.hpp>

#include "align/files/printable.hpp"
#include "align/output/other_strand.hpp"
#include "align/search/alphabets.hpp"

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

/// A query of m letters needs an alignment with no gaps that scores ln(m) plus this many nats to
/// pass a filter. About one unrelated protein in forty has one.
constexpr double kGaplessNats = 7.1;

/// It must also score this share of what a hit needs. Nearly every hit has such a part, and under a
/// strict E-value far fewer unrelated proteins do. That adds at most `kMaxMoreNats`, by which
/// hardly any are left.
constexpr double kMaxMoreNats = 4;
constexpr double kGaplessShare = 0.45;

/// A hit of this many bits is so long or so close that it holds many seeds.
constexpr double kStrongBits = 38;

/// With no maximum E-value, a search first looks only at targets whose score chance would reach
/// this many times as often as there are targets to report.
constexpr std::size_t kChanceHitsForEachWanted = 16;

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
std::vector<std::size_t> sampled_lengths_of(const DatabaseSize& database) {
  std::vector<std::size_t> lengths;
  for (std::size_t length = database.shortest; length < database.longest; length += length / 4 + 1)
    lengths.push_back(length);
  lengths.push_back(std::max(database.longest, 1U));
  return lengths;
}

}  // namespace

Criteria::Criteria(const Request& request, const DatabaseSize& database)
    : request_(request),
      database_(database),
      significance_(Significance::of(request.scoring)),
      sampled_lengths_(sampled_lengths_of(database)) {
  if (significance_) {
    composition_.emplace(request.scoring, significance_->ungapped());
  } else if (request.max_evalue || request.sensitivity != Sensitivity::exact) {
    throw weft::Error(
        "these scores have no E-values, because unrelated sequences align from end to end: make "
        "mismatches or gaps cost more, or leave out {}",
        request.max_evalue ? "--evalue" : "--sensitivity");
  }
}

void Criteria::add_query(std::string_view name, std::string_view letters,
                         std::vector<Query>& queries) const {
  if (!request_.translation) {
    if (!scores_nucleotides(request_.scoring) && looks_like_dna(letters)) {
      throw weft::Error("{}: it looks like DNA, and --protein takes only protein; try --translate",
                        excerpt(name));
    }
    return queries.push_back(query_of(name, letters));
  }
  for (std::uint8_t frame = 0; frame < ReadingFrame::kCount; ++frame) {
    std::string residues = request_.translation->translate(letters, {frame});
    if (request_.scoring.letters().find('*') == std::string::npos)
      std::ranges::replace(residues, '*', 'X');
    Query& query = queries.emplace_back(query_of(name, residues));
    query.frame = frame;
    query.translation = std::move(residues);
  }
}

Query Criteria::query_of(std::string_view name, std::string_view letters) const {
  const weft::sw::Scoring& scoring = request_.scoring;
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
  for (std::size_t number = 0; const Query& query : queries) {
    const int threshold = takes_any_best_hit() ? request_.min_score : query.min_score;
    items.push_back({static_cast<std::uint32_t>(number++ / request_.frames()),
                     static_cast<std::uint32_t>(query.size()),
                     std::ssize(query) * request_.scoring.highest() >= threshold,
                     min_filter_score(query), &query});
  }
  return items;
}

bool Criteria::reports_only_strong_hits(const Query& query) const {
  return significance_->bits(min_score_on_mean_target(query)) >= kStrongBits;
}

int Criteria::min_score_on_mean_target(const Query& query) const {
  if (takes_any_best_hit()) return request_.min_score;
  return min_score(query, database_.letters / database_.targets, {});
}

int Criteria::min_filter_score(const Query& query) const {
  if (request_.scoring.is_dna() || !significance_ || query.size() == 0) return request_.min_score;
  if (request_.sensitivity != Sensitivity::exact) {
    const double nats = std::log(static_cast<double>(query.size())) + kGaplessNats;
    const double lambda = significance_->ungapped().lambda;
    const double score = std::clamp(kGaplessShare * min_score_on_mean_target(query), nats / lambda,
                                    (nats + kMaxMoreNats) / lambda);
    return std::min(static_cast<int>(std::ceil(score)), query.min_score);
  }
  if (!takes_any_best_hit()) return query.min_score;
  const std::size_t by_chance = kChanceHitsForEachWanted * request_.top;
  if (by_chance >= database_.targets) return request_.min_score;
  const int likely = significance_->min_score(
      static_cast<double>(by_chance), size_of(query, database_.letters / database_.targets));
  return std::max(std::min({likely, query.min_score, query.exact_score}), request_.min_score);
}

int Criteria::min_score(const Query& query, const Target& target) const {
  return min_score(query, target.size(), bias_of(query, target));
}

int Criteria::min_further_score(const Query& query, const Target& target) const {
  if (!significance_) return 1;
  const std::size_t length = target.size();
  return significance_->min_score(kMaxHitsByChance,
                                  {query.size(), length, request_.strands() * length});
}

BaseBias Criteria::bias_of(const Query& query, const Target& target) const {
  if (!significance_ || !request_.scoring.is_dna()) return {};
  return {request_.scoring, significance_->ungapped(), query.at_content, target.at_content};
}

int Criteria::min_score_behind_bias(const Query& query, const Target& target) const {
  if (takes_any_best_hit() || request_.scoring.is_dna()) return query.min_score;
  return significance_->min_score(kClearlySignificant, size_of(query, target.size()));
}

bool Criteria::admits(const Query& query, const Target& target, Hit& hit,
                      bool is_best_of_target) const {
  const weft::sw::Pair pair{query.symbols[hit.reverse], target.symbols};
  const int score = hit.alignment.score;
  const int unbiased =
      std::min(bias_of(query, target).discounted(score),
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
  const SearchSize size = size_of(query, hit.excerpt.length);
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
  return {query.size(), target_length, request_.strands() * database_.letters};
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
