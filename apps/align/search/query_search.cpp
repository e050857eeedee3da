#include "align/search/query_search.hpp"

#include <algorithm>
#include <iterator>

#include "align/search/stages.hpp"

namespace gpualign::search {
namespace {

/// Orders hits by query and target. The hits on one target are equal under it.
auto order_of(const Hit& hit) { return std::pair(hit.parent, hit.target_rank()); }

/// The rank of a query's `top`th target, or nullopt if its hits are on fewer targets.
std::optional<TargetRank> last_rank_in(std::span<const Hit> hits, std::size_t top) {
  for (std::size_t targets = 1; !hits.empty(); ++targets) {
    const TargetRank rank = take_run(hits, &Hit::target).front().target_rank();
    if (targets == top) return rank;
  }
  return std::nullopt;
}

}  // namespace

std::span<const Hit> QueryHits::of(std::size_t read) const {
  return std::ranges::equal_range(hits, read, {}, &Hit::parent);
}

void QueryHits::describe(std::size_t read,
                         const std::function<void(const Hit&, const HitText&)>& visit) const {
  const Read& given = reads.all[read];
  const Request& request = search.request;
  for (std::span<const Hit> rest = of(read); !rest.empty();) {
    const std::span<const Hit> on_target = take_run(rest, &Hit::target);
    const std::size_t covered = letters_covered_by(on_target, given.bases.size(), request);
    for (const Hit& hit : on_target) {
      const Query& frame = query(read, hit.frame);
      HitText text(hit, given, request.translation ? frame.translation : given.bases, request);
      text.covered = covered;
      text.bits = search.criteria.bits(hit);
      text.expected = search.criteria.expected(frame, hit);
      visit(hit, text);
    }
  }
}

QueryHits QuerySearch::run(const Fragments& fragments) {
  QueryHits found{scope_.search, fragments.reads};
  for (const Read& read : fragments.reads.all)
    scope_.criteria.add_query(read.name, read.bases, found.queries);
  found.hits = hits_of(found.queries);
  return found;
}

std::vector<Hit> QuerySearch::hits_of(std::span<const Query> queries) {
  const std::vector<NumberedQuery> numbered = scope_.criteria.numbered(queries);
  std::vector<Hit> hits = hits_in_all_parts(numbered);
  const std::vector<NumberedQuery> again = filtered_too_hard(numbered, hits);
  if (again.empty()) return hits;
  std::erase_if(hits, [&](const Hit& hit) {
    return std::ranges::binary_search(again, hit.parent, {}, &NumberedQuery::parent);
  });
  std::ranges::move(hits_in_all_parts(again), std::back_inserter(hits));
  std::ranges::stable_sort(hits, {}, &Hit::parent);
  return hits;
}

/// An exact search with no maximum E-value can only guess the score of a query's last target. This
/// returns the queries for which the guess was too high, with a threshold that lets all targets by.
std::vector<NumberedQuery> QuerySearch::filtered_too_hard(std::span<const NumberedQuery> queries,
                                                          std::span<const Hit> hits) const {
  const Request& request = scope_.request;
  std::vector<NumberedQuery> again;
  if (request.sensitivity != Sensitivity::exact || request.max_evalue) return again;
  while (!queries.empty()) {
    const std::span<const NumberedQuery> frames = take_run(queries, &NumberedQuery::parent);
    const std::optional<TargetRank> last = last_rank_in(
        std::ranges::equal_range(hits, frames.front().parent, {}, &Hit::parent), request.top);
    const int enough = last ? -last->first : request.min_score;
    if (std::ranges::max(frames, {}, &NumberedQuery::min_filter_score).min_filter_score <= enough)
      continue;
    for (const NumberedQuery& frame : frames)
      again.emplace_back(frame).min_filter_score = std::min(frame.min_filter_score, enough);
  }
  return again;
}

std::vector<Hit> QuerySearch::hits_in_all_parts(std::span<const NumberedQuery> queries) {
  const TargetStore& store = scope_.search.store;
  std::vector<Hit> hits;
  scope_.last_ranks.clear();
  for (std::size_t part = 0; part < store.parts(); ++part) {
    scope_.targets = store.part(part);
    add_hits_in_part(queries, hits);
    scope_.targets.reset();
    if (!store.is_whole()) keep_top(hits);
  }
  return hits;
}

void QuerySearch::add_hits_in_part(std::span<const NumberedQuery> queries, std::vector<Hit>& hits) {
  const std::span<const StoredHit> stored = graph_.run(queries);
  const auto cigars = weft::HostMemory<AlignTargets::Columns>(graph_.columns()).column(Cigars{});
  const Targets& targets = *scope_.targets;
  const std::ptrdiff_t earlier = std::ssize(hits);
  hits.reserve(hits.size() + stored.size());
  for (const auto& [parent, target, window, corrected_score, frame, first_run, runs] : stored) {
    const auto [columns, rows] = window.box;
    const std::span cigar = cigars.at(first_run, runs);
    const bool is_further =
        !hits.empty() && hits.back().parent == parent && hits.back().target == target;
    hits.push_back({.parent = parent,
                    .target = target,
                    .reverse = window.reverse,
                    .alignment = {window.score,
                                  rows.begin,
                                  rows.end,
                                  columns.begin,
                                  columns.end,
                                  {cigar.begin(), cigar.end()}},
                    .corrected_score = corrected_score,
                    .frame = frame,
                    .best_on_target = is_further ? hits.back().best_on_target : window.score,
                    .excerpt = {std::string(targets.title(target)),
                                targets.letters(target, columns), targets.length(target)}});
  }
  std::ranges::inplace_merge(hits, hits.begin() + earlier, {}, order_of);
}

void QuerySearch::keep_top(std::vector<Hit>& hits) {
  for (std::span<const Hit> rest = hits; !rest.empty();) {
    const std::span<const Hit> own = take_run(rest, &Hit::parent);
    if (const std::optional<TargetRank> last = last_rank_in(own, scope_.request.top))
      scope_.last_ranks[own.front().parent] = *last;
  }
  std::erase_if(hits, [&](const Hit& hit) {
    const auto last = scope_.last_ranks.find(hit.parent);
    return last != scope_.last_ranks.end() && last->second < hit.target_rank();
  });
}

}  // namespace gpualign::search
