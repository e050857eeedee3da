#include "align/search/hit_chains.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <utility>

namespace gpualign::search {
namespace {

using weft::sw::Alignment;
using weft::sw::Edit;

/// An alignment that crosses unrelated sequence loses at least the score of one match for every
/// this many letters. With blastn's scores it loses about twice that.
constexpr std::int64_t kLettersPerLostMatch = 8;

struct Link {
  std::size_t from;
  std::size_t to;
  std::int64_t cost;
};

bool precedes(const Alignment& first, const Alignment& second) {
  return first.query_begin < second.query_begin && first.query_end < second.query_end &&
         first.target_begin < second.target_begin && first.target_end < second.target_end;
}

/// A low estimate of what an alignment loses between two hits. It needs a gap to change diagonals,
/// though the letters between the hits may all match. Letters that the hits share count only once.
std::int64_t cost_between(const Alignment& first, const Alignment& second,
                          const weft::sw::Scoring& scoring) {
  const auto [fewer, more] = std::minmax({std::int64_t{second.query_begin} - first.query_end,
                                          std::int64_t{second.target_begin} - first.target_end});
  const std::int64_t shared = std::max<std::int64_t>(-fewer, 0);
  const auto half_the_score_of_shared = [&](const Alignment& hit) {
    return shared * hit.score / (hit.query_end - hit.query_begin) / 2;
  };
  const std::int64_t gap =
      (more - fewer) * scoring.gaps().extend - std::max<std::int64_t>(fewer, 0) * scoring.highest();
  return std::max(gap, more * scoring.highest() / kLettersPerLostMatch) +
         std::min(half_the_score_of_shared(first), half_the_score_of_shared(second));
}

/// Returns the links between hits that cost less than both the best chain that ends at the first
/// hit and the best chain that starts at the second.
std::vector<Link> links_of(std::span<const Hit* const> hits, const weft::sw::Scoring& scoring) {
  std::vector<Link> links;
  std::vector<std::int64_t> before(hits.size());  // what the best chain adds before each hit
  std::vector<std::int64_t> after(hits.size());
  std::int64_t best_chain = 0;
  for (std::size_t to = 0; to < hits.size(); ++to) {
    const Alignment& second = hits[to]->alignment;
    const std::int64_t reach = (best_chain + 1) * kLettersPerLostMatch / scoring.highest();
    for (std::size_t from = to; from-- > 0;) {
      const Alignment& first = hits[from]->alignment;
      if (first.target_end + reach < second.target_begin) break;
      if (hits[from]->reverse != hits[to]->reverse || !precedes(first, second)) continue;
      const std::int64_t cost = cost_between(first, second, scoring);
      const std::int64_t gain = before[from] + first.score - cost;
      if (gain > 0) links.push_back({from, to, cost});
      before[to] = std::max(before[to], gain);
    }
    best_chain = std::max(best_chain, before[to] + second.score);
  }
  const auto gain_after = [&](const Link& link) {
    return hits[link.to]->alignment.score + after[link.to] - link.cost;
  };
  for (const Link& link : std::views::reverse(links))
    after[link.from] = std::max(after[link.from], gain_after(link));
  std::erase_if(links, [&](const Link& link) { return gain_after(link) <= 0; });
  return links;
}

ChainedHits bounds_of(std::span<const Hit* const> hits) {
  const Hit& best =
      *std::ranges::max(hits, {}, [](const Hit* hit) { return hit->alignment.score; });
  ChainedHits all{best, best.box(), diagonals_of(best.alignment)};
  for (const Hit* hit : hits) {
    const auto [lowest, highest] = diagonals_of(hit->alignment);
    all.box = {all.box.target.joined(hit->box().target), all.box.query.joined(hit->box().query)};
    all.diagonals = {std::min(all.diagonals.lowest, lowest),
                     std::max(all.diagonals.highest, highest)};
  }
  return all;
}

}  // namespace

Diagonals diagonals_of(const Alignment& alignment) {
  std::int64_t diagonal = std::int64_t{alignment.target_begin} - alignment.query_begin;
  Diagonals extremes{diagonal, diagonal};
  for (const auto [edit, length] : alignment.cigar) {
    if (edit == Edit::deletion) diagonal += length;
    if (edit == Edit::insertion) diagonal -= length;
    extremes = {std::min(extremes.lowest, diagonal), std::max(extremes.highest, diagonal)};
  }
  return extremes;
}

std::vector<ChainedHits> chain(std::span<const Hit* const> hits, const weft::sw::Scoring& scoring) {
  std::vector<std::size_t> parents(hits.size());  // a union-find forest
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](std::size_t hit) {
    while (parents[hit] != hit) hit = parents[hit] = parents[parents[hit]];
    return hit;
  };
  for (const Link& link : links_of(hits, scoring)) parents[root_of(link.to)] = root_of(link.from);

  std::map<std::size_t, std::vector<const Hit*>> groups;
  for (std::size_t i = 0; i < hits.size(); ++i) groups[root_of(i)].push_back(hits[i]);
  std::vector<ChainedHits> chained;
  for (const std::vector<const Hit*>& group : std::views::values(groups)) {
    if (group.size() > 1) chained.push_back(bounds_of(group));
  }
  return chained;
}

}  // namespace gpualign::search
