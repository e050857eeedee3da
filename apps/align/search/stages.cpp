#include "align/search/stages.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <ranges>
#include <utility>

#include <weft/pipeline/cpu_executor.hpp>

#include "align/search/random_search.hpp"

namespace gpualign::search {
namespace {

namespace sw = weft::sw;

/// Whether the probe's window is a tile (see tiling.hpp). A hit may span several tiles, and so may
/// score more than any probe of its target.
bool is_tile(const Probe& probe, const Scope& scope) {
  return scope.tiling.cuts_alignments(probe.query->size(), scope.targets.lengths[probe.target]);
}

/// The minimum score at which a piece of an alignment in this tile is extended into a hit.
int min_piece_score_of(const Probe& tile, const Scope& scope) {
  return scope.criteria.bias_of(*tile.query, tile.target)
      .needed_for(scope.tiling.min_piece_score());
}

/// The minimum score at which a probe is kept, unless it is the best of its target.
int min_score_of(const Probe& probe, const Scope& scope) {
  const int threshold = scope.criteria.min_score(*probe.query, probe.target);
  return is_tile(probe, scope) ? std::min(threshold, min_piece_score_of(probe, scope)) : threshold;
}

/// Whether a probe with this score may hold a hit. The query's minimum score is tested first,
/// because it rules out most probes and the minimum for this target takes time to compute.
bool scores_enough(const Probe& probe, int score, const Scope& scope) {
  return (score >= probe.query->min_score || is_tile(probe, scope)) &&
         score >= min_score_of(probe, scope);
}

/// Whether a probe is the best of its target so far. A target's probes come in order, starting with
/// the forward window at the start of both sequences.
bool leads_its_target(const Window& window, int& leading_score) {
  if (window.box.target.begin == 0 && window.box.query.begin == 0 && !window.reverse)
    leading_score = 1;
  leading_score = std::max(leading_score, window.score);
  return window.score == leading_score;
}

/// The kernel is fastest when all its lanes hold the same query. So a query with many probes is
/// scored in a call of its own, and queries with few are scored together to fill the lanes.
std::size_t probes_in_next_call(std::span<const Probe> probes) {
  constexpr std::size_t kLongRun = 256;
  const std::size_t run =
      std::ranges::upper_bound(probes, probes[0].parent, {}, &Probe::parent) - probes.begin();
  const bool at_most_two_queries = probes.back().parent <= probes[0].parent + 1;
  return run >= kLongRun || at_most_two_queries ? run : probes.size();
}

void sort_by_query(std::span<Probe> probes) {
  if (!std::ranges::is_sorted(probes, {}, &Probe::parent))
    std::ranges::stable_sort(probes, {}, &Probe::parent);
}

/// Returns the reported hits on one target. `probes` are that target's, with the best first.
std::vector<Hit> hits_on(std::span<const Probe> probes, const Scope& scope, const Align& align) {
  const Criteria& criteria = scope.criteria;
  const Probe& best = probes.front();
  const Query& query = *best.query;
  const bool tiles = is_tile(best, scope);
  int threshold =
      std::max(min_score_of(best, scope), criteria.min_further_score(query, best.target));
  if (tiles) threshold = std::min(threshold, min_piece_score_of(best, scope));
  HitFinder finder(scope.request.scoring, align,
                   {query, scope.targets.symbols[best.target], threshold, tiles}, probes);
  std::vector<Hit> hits;
  while (hits.size() < scope.request.max_hsps) {
    std::optional<Hit> hit = finder.next();
    if (!hit) break;
    if (criteria.admits(query, *hit, hits.empty())) {
      hits.push_back(std::move(*hit));
    } else {
      finder.raise_min_score(criteria.min_score_behind_bias(query, best.target));
    }
  }
  return hits;
}

}  // namespace

Align align_on(weft::CpuArrays& arrays) {
  return [&arrays](const sw::Options& options, auto pairs, auto alignments) {
    arrays.run(sw::SmithWaterman(options, pairs, alignments, arrays.state<sw::Workspace>()));
  };
}

std::vector<Probe> ScoreTargets::promising(std::span<const Probe> probes, const Scope& scope,
                                           const Align& align, std::span<int> leading_scores) {
  // Calls `visit(probe, score)` for each probe, in order.
  const auto score_each = [&](std::span<const Probe> rest, Strands Query::* strands,
                              const sw::Options& options, auto visit) {
    while (!rest.empty()) {
      std::vector<sw::Pair> pairs(probes_in_next_call(rest));
      for (std::size_t i = 0; i < pairs.size(); ++i)
        pairs[i] =
            rest[i].window.pair(rest[i].query->*strands, scope.targets.symbols[rest[i].target]);
      std::vector<sw::Alignment> alignments(pairs.size());
      align(options, pairs, alignments);
      for (std::size_t i = 0; i < pairs.size(); ++i) visit(rest[i], alignments[i].score);
      rest = rest.subspan(pairs.size());
    }
  };
  std::vector<Probe> kept;
  std::vector<Probe> parts;  // smaller tiles, cut from those with high scores
  std::vector<Probe> to_screen;
  const auto sift = [&](Probe probe, int score) {
    if (!scores_enough(probe, score, scope)) return;
    probe.window.score = score;
    probe.holds_piece = is_tile(probe, scope);
    (needs_repeat_screen(*probe.query, probe.window) ? to_screen : kept).push_back(probe);
  };
  const sw::Options options{.scoring = scope.request.scoring};
  score_each(probes, &Query::symbols, options, [&](Probe probe, int score) {
    probe.window.score = score;
    if (scope.criteria.takes_any_best_hit() &&
        leads_its_target(probe.window, leading_scores[probe.parent])) {
      probe.holds_piece = is_tile(probe, scope) && scores_enough(probe, score, scope);
      kept.push_back(probe);
    } else if (is_tile(probe, scope) && scores_enough(probe, score / 2, scope)) {
      // A tile with twice the score that it needs is narrowed down to the parts that hold a hit.
      for (const Box& part : scope.tiling.parts_of(probe.window.box))
        parts.emplace_back(probe).window.box = part;
    } else {
      sift(probe, score);
    }
  });
  score_each(parts, &Query::symbols, options, sift);
  sort_by_query(to_screen);
  score_each(to_screen, &Query::masked, repeat_screen_options(options.scoring),
             [&](const Probe& probe, int score) {
               if (scores_enough(probe, score, scope)) kept.push_back(probe);
             });
  sort_by_query(kept);
  return kept;
}

std::vector<StoredHit> AlignTargets::hits(std::span<const Probe> probes, const Scope& scope,
                                          const Align& align, weft::ArenaView<CigarRun> cigars) {
  std::map<TargetRank, std::vector<Hit>> top;
  while (!probes.empty()) {
    const std::span<const Probe> target = take_run(probes, &Probe::target);
    const Probe& best = target.front();
    const bool outranked = top.size() == scope.request.top && top.rbegin()->first < best.rank();
    if (outranked && !is_tile(best, scope)) continue;
    std::vector<Hit> found = hits_on(target, scope, align);
    if (found.empty()) continue;
    const TargetRank rank(-found.front().alignment.score, best.target);
    top.emplace(rank, std::move(found));
    if (top.size() > scope.request.top) top.erase(std::prev(top.end()));
  }
  std::vector<StoredHit> stored;
  for (const Hit& hit : top | std::views::values | std::views::join) {
    const std::span cigar = hit.alignment.cigar;
    stored.push_back({hit.parent,
                      hit.target,
                      {hit.box(), hit.reverse, hit.alignment.score},
                      hit.corrected_score,
                      cigars.append(cigar.size()),
                      cigar.size()});
    std::ranges::copy(cigar, cigars.at(stored.back().first_run, cigar.size()).begin());
  }
  return stored;
}

void add_kernels(weft::Registry& registry) {
  weft::KernelEntry first = weft::stage_entry<EachTarget>([](std::size_t size, std::uint64_t seed) {
    return weft::sample_of<NumberedQuery>(
        std::make_shared<RandomSearch>(sw::Scoring::protein(), size, seed));
  });
  weft::Oracle oracle = *first.oracle;
  oracle.suite = [] { return std::vector<weft::SampleSpec>{{"proteins", 2048, 1}}; };
  first.oracle = std::make_shared<weft::Oracle>(std::move(oracle));
  registry.add("each_target", std::move(first))
      .add("score_targets", weft::stage_entry<ScoreTargets>())
      .add("keep_top", weft::stage_entry<KeepTop>())
      .add("align_targets", weft::stage_entry<AlignTargets>());
}

}  // namespace gpualign::search
