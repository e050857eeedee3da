#include "align/search/hit_records.hpp"

#include <algorithm>

#include "align/exhaustive/tiles.hpp"

namespace gpualign::search {
namespace {

/// The second best score for the bases of the best hit, from which its mapping quality follows.
/// Hits that were not reported count too. Such a hit may score just under the query's minimum
/// score, plus the points that the best hit lost in the adjustment for composition.
int rival_score(const Query& query, std::span<const Hit> hits) {
  const Hit& best = hits.front();
  const Range bases = best.box_on(false, query.size()).query;
  int rival = query.min_score - 1 + best.alignment.score - best.corrected_score;
  for (const Hit& other : hits.subspan(1)) {
    if (other.box_on(false, query.size()).query.overlaps(bases))
      rival = std::max(rival, other.alignment.score);
  }
  return std::min(rival, best.alignment.score);
}

/// Returns those of one query's hits that are within --top and --max-hsps, from the best down.
std::vector<const Hit*> requested_of(std::span<const Hit> hits, const Request& request) {
  std::vector<const Hit*> requested;
  for (std::size_t targets = 0; targets < request.top && !hits.empty(); ++targets) {
    const std::span<const Hit> own = take_run(hits, &Hit::target);
    for (const Hit& hit : own.first(std::min(own.size(), request.max_hsps)))
      requested.push_back(&hit);
  }
  std::ranges::stable_sort(requested, std::greater(),
                           [](const Hit* hit) { return hit->alignment.score; });
  return requested;
}

Placement placement_of(const Hit& hit, const Context& context, weft::ColumnStore& columns) {
  const weft::sw::Alignment& alignment = hit.alignment;
  const Position start = context.reference.contigs[hit.target].begin;
  const auto cigars = weft::HostMemory<weft::Uses<weft::Writes<Cigars>>>(columns).column(Cigars{});
  const std::size_t first_run = cigars.append(alignment.cigar.size());
  std::ranges::copy(alignment.cigar, cigars.at(first_run, alignment.cigar.size()).begin());
  return {.read = hit.parent,
          .span = {start + alignment.target_begin, start + alignment.target_end},
          .contig = hit.target,
          .begin = static_cast<std::int32_t>(alignment.query_begin),
          .end = static_cast<std::int32_t>(alignment.query_end),
          .score = alignment.score,
          .first_run = static_cast<std::uint32_t>(first_run),
          .runs = static_cast<std::uint32_t>(alignment.cigar.size()),
          .reverse = hit.reverse};
}

}  // namespace

Request with_a_rival(Request request) {
  request.top = std::max<std::size_t>(request.top, 2);
  request.max_hsps = std::max<std::size_t>(request.max_hsps, 2);
  return request;
}

void write_records(const QueryHits& found, const Request& request, const Database& database,
                   const Options& options, std::string_view read_group, TextBuffer& text) {
  weft::ColumnStore columns;
  Context context(database, options, read_group);
  context.load(found.reads);
  columns.start_batch(found.reads.all.size());
  context.attach(columns);
  std::vector<AlignmentRecord> all;
  for (std::span<const Hit> hits = found.hits; !hits.empty();) {
    const std::span<const Hit> own = take_run(hits, &Hit::parent);
    const std::vector<const Hit*> requested = requested_of(own, request);
    const int rival = rival_score(found.queries[own.front().parent], own);
    all.push_back(with_quality({placement_of(own.front(), context, columns), rival}, context));
    all.back().others = static_cast<std::uint32_t>(requested.size() - 1);
    for (const Hit* other : std::span(requested).subspan(1))
      all.push_back({placement_of(*other, context, columns)});
  }
  BatchRecords records(context);
  records.assign(all);
  records.write(text);
}

}  // namespace gpualign::search
