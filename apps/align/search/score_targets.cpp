#include <algorithm>

#include "align/search/stages.hpp"
#include "align/search/thresholds.hpp"

namespace gpualign::search {
namespace {

namespace sw = weft::sw;

/// Whether a probe with this score may hold a hit. The query's minimum score is tested first,
/// because it rules out most probes and the minimum for this target takes time to compute.
bool scores_enough(const Probe& probe, int score, const Scope& scope) {
  return (score >= probe.query->min_score || is_tile(probe, scope)) &&
         score >= min_score_of(probe, scope);
}

/// Whether a probe is the best of its target so far. A target's probes come one after another.
bool leads_its_target(const Probe& probe, Leader& leader) {
  if (leader.target != probe.target || leader.score == 0) leader = {probe.target, 1};
  leader.score = std::max(leader.score, probe.window.score);
  return probe.window.score == leader.score;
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

}  // namespace

std::vector<Probe> ScoreTargets::promising(std::span<const Probe> probes, const Scope& scope,
                                           const Align& align, std::span<Leader> leaders) {
  // Calls `visit(probe, score)` for each probe, in order.
  const auto score_each = [&](std::span<const Probe> rest, Strands Query::* strands,
                              const sw::Options& options, auto visit) {
    while (!rest.empty()) {
      std::vector<sw::Pair> pairs(probes_in_next_call(rest));
      for (std::size_t i = 0; i < pairs.size(); ++i)
        pairs[i] =
            rest[i].window.pair(rest[i].query->*strands, (*scope.targets)[rest[i].target].symbols);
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
    if (scope.criteria.takes_any_best_hit() && leads_its_target(probe, leaders[probe.parent])) {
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

}  // namespace gpualign::search
