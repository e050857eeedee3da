#include "align/search/stages.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <random>
#include <ranges>
#include <utility>

#include <weft/kernels/smith_waterman/smith_waterman.hpp>
#include <weft/pipeline/aggregate.hpp>

#include "align/batch/checked.hpp"
#include "align/search/hit_finder.hpp"

namespace gpualign::search {
namespace {

namespace sw = weft::sw;
using weft::Channel;

/// Whether the probe's window is a tile (see tiling.hpp). A hit may span several tiles, and so may
/// score more than any probe of its target.
bool is_tile(const Probe& probe, const Scope& scope) {
  return scope.tiling.cuts_alignments(probe.query->size(),
                                      scope.targets.symbols[probe.target].size());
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

/// Emits a probe for each window of each target, and for DNA on each strand of the query.
class EachTarget final : public weft::Stage<NumberedQuery, Channel<Probe>> {
 public:
  explicit EachTarget(const Scope& scope) : scope_(scope) {}

 private:
  void fire(std::span<NumberedQuery> queries) override {
    for (const auto [parent, query] : queries) {
      const int threshold =
          scope_.criteria.takes_any_best_hit() ? scope_.request.min_score : query->min_score;
      if (std::ssize(*query) * scope_.request.scoring.highest() < threshold) continue;
      for (std::uint32_t target = 0; target < scope_.targets.symbols.size(); ++target)
        emit_windows({parent, target, query});
    }
  }

  void emit_windows(Probe probe) {
    const auto [rows, columns] =
        scope_.tiling.grid(probe.query->size(), scope_.targets.symbols[probe.target].size());
    for (std::size_t column = 0; column < columns.size(); ++column) {
      for (std::size_t row = 0; row < rows.size(); ++row) {
        probe.window = {{columns[column], rows[row]}};
        emit(probe);
        probe.window.reverse = true;
        if (scope_.request.scoring.is_dna()) emit(probe);
      }
    }
  }

  const Scope& scope_;
};

/// Scores the probes, and emits those that may hold a hit.
class ScoreTargets final : public weft::Stage<Probe, Channel<Probe>> {
 public:
  static std::vector<weft::Variant> variants() { return sw::SmithWaterman::variants(); }

  ScoreTargets(const Scope& scope, Strategies schedule)
      : scope_(scope), schedule_(std::move(schedule)), options_{.scoring = scope.request.scoring} {}

 private:
  /// The kernel is fastest when all its lanes hold the same query. So a query with many probes is
  /// scored in a call of its own, and queries with few are scored together to fill the lanes.
  void fire(std::span<Probe> probes) override {
    constexpr std::ptrdiff_t kLongRun = 256;
    while (!probes.empty()) {
      const auto run =
          std::ranges::upper_bound(probes, probes[0].parent, {}, &Probe::parent) - probes.begin();
      const bool at_most_two_queries = probes.back().parent <= probes[0].parent + 1;
      const std::ptrdiff_t count =
          run >= kLongRun || at_most_two_queries ? run : std::ssize(probes);
      score(probes.first(count));
      probes = probes.subspan(count);
    }
  }

  void score(std::span<Probe> probes) {
    kept_.clear();
    to_screen_.clear();
    parts_.clear();
    set_scores(probes);
    for (const Probe& probe : probes) {
      if (leads_its_target(probe)) {
        kept_.push_back(probe);
      } else if (is_tile(probe, scope_) && scores_enough(probe, probe.window.score / 2)) {
        // A tile with twice the score that it needs is narrowed down to the parts that hold a hit.
        for (const Box& part : scope_.tiling.parts_of(probe.window.box))
          parts_.emplace_back(probe).window.box = part;
      } else {
        sift(probe);
      }
    }
    set_scores(parts_);
    for (const Probe& part : parts_) sift(part);

    align(to_screen_, &Query::masked, screen_.options());
    for (std::size_t i = 0; i < to_screen_.size(); ++i) {
      if (scores_enough(to_screen_[i], alignments_[i].score)) kept_.push_back(to_screen_[i]);
    }
    std::ranges::stable_sort(kept_, {}, &Probe::parent);
    for (const Probe& probe : kept_) emit(probe);
  }

  void sift(const Probe& probe) {
    if (!scores_enough(probe, probe.window.score)) return;
    (RepeatScreen::applies(*probe.query, probe.window) ? to_screen_ : kept_).push_back(probe);
  }

  void set_scores(std::span<Probe> probes) {
    align(probes, &Query::symbols, options_);
    for (std::size_t i = 0; i < probes.size(); ++i) probes[i].window.score = alignments_[i].score;
  }

  void align(std::span<const Probe> probes, Strands Query::* strands, const sw::Options& options) {
    if (probes.empty()) return;
    pairs_.resize(probes.size());
    alignments_.resize(probes.size());
    std::ranges::transform(probes, pairs_.begin(), [&](const Probe& probe) {
      return probe.window.pair(probe.query->*strands, scope_.targets.symbols[probe.target]);
    });
    count(compute(sw::SmithWaterman(options, pairs_, alignments_, workspace_), schedule_));
  }

  /// Whether a probe with this score may hold a hit. The query's minimum score is tested first,
  /// because it rules out most probes and the minimum for this target takes time to compute.
  bool scores_enough(const Probe& probe, int score) const {
    return (score >= probe.query->min_score || is_tile(probe, scope_)) &&
           score >= min_score_of(probe, scope_);
  }

  /// Whether a probe is the best of its target so far, in a search that reports each target's best
  /// hit whatever its score. A target's probes come in order, starting with the forward window at
  /// the start of both sequences.
  bool leads_its_target(const Probe& probe) {
    if (!scope_.criteria.takes_any_best_hit()) return false;
    if (probe.window.box.target.begin == 0 && probe.window.box.query.begin == 0 &&
        !probe.window.reverse) {
      leading_score_ = 1;
    }
    leading_score_ = std::max(leading_score_, probe.window.score);
    return probe.window.score == leading_score_;
  }

  const Scope& scope_;
  const Strategies schedule_;
  const sw::Options options_;
  const RepeatScreen screen_{scope_.request.scoring};
  sw::Workspace workspace_;
  std::vector<sw::Pair> pairs_;
  std::vector<sw::Alignment> alignments_;
  std::vector<Probe> parts_;  ///< smaller tiles, cut from those with high scores
  std::vector<Probe> to_screen_;
  std::vector<Probe> kept_;
  int leading_score_ = 1;  ///< the best score so far on the current target
};

/// Emits the probes of the targets that may be among the top N, grouped by target with the best
/// probe first. Targets are ordered by their best probes, and a tie goes to the earlier target.
class KeepTop final : public weft::Aggregate<Probe, Channel<Probe>> {
 public:
  explicit KeepTop(const Scope& scope) : scope_(scope) {}

 private:
  void gather(std::uint32_t /*query*/, std::span<Probe> probes) override {
    if (!std::ranges::is_sorted(probes, {}, &Probe::target))
      std::ranges::sort(probes, {}, &Probe::target);
    targets_.clear();
    while (!probes.empty()) {
      const std::span<Probe> target = targets_.emplace_back(take_run(probes, &Probe::target));
      std::ranges::sort(target, {}, [](const Probe& probe) { return probe.window.rank(); });
    }
    // An E-value is known only after the alignment, and may rule out any number of targets.
    const std::size_t top = scope_.criteria.takes_any_best_hit()
                                ? std::min(scope_.request.top, targets_.size())
                                : targets_.size();
    std::ranges::partial_sort(targets_, targets_.begin() + static_cast<std::ptrdiff_t>(top), {},
                              [](std::span<const Probe> target) {
                                return std::pair(-target[0].window.score, target[0].target);
                              });
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      const Probe& best = targets_[i].front();
      if (i < top || (is_tile(best, scope_) && best.window.score >= min_score_of(best, scope_)))
        std::ranges::for_each(targets_[i], [&](const Probe& probe) { emit(probe); });
    }
  }

  const Scope& scope_;
  std::vector<std::span<Probe>> targets_;
};

/// Finds the hits on each target in turn, until no other target can be among the top N.
class AlignTargets final : public weft::Aggregate<Probe, Channel<Hit>> {
 public:
  static std::vector<weft::Variant> variants() { return sw::SmithWaterman::variants(); }

  AlignTargets(const Scope& scope, Strategies schedule)
      : scope_(scope), schedule_(std::move(schedule)) {}

 private:
  void gather(std::uint32_t /*query*/, std::span<Probe> probes) override {
    using Rank = std::pair<int, std::uint32_t>;  // the negated best score, and the target
    std::map<Rank, std::vector<Hit>> top;
    while (!probes.empty()) {
      const std::span<const Probe> target = take_run(probes, &Probe::target);
      const Probe& best = target.front();
      const bool outranked = top.size() == scope_.request.top &&
                             top.rbegin()->first < Rank(-best.window.score, best.target);
      if (outranked && !is_tile(best, scope_)) continue;
      std::vector<Hit> hits = hits_on(target);
      if (hits.empty()) continue;
      const Rank rank(-hits.front().alignment.score, best.target);
      top.emplace(rank, std::move(hits));
      if (top.size() > scope_.request.top) top.erase(std::prev(top.end()));
    }
    for (const Hit& hit : top | std::views::values | std::views::join) emit(hit);
  }

  std::vector<Hit> hits_on(std::span<const Probe> probes) {
    const Criteria& criteria = scope_.criteria;
    const Probe& best = probes.front();
    const Query& query = *best.query;
    const sw::Sequence target = scope_.targets.symbols[best.target];
    const auto align = [&](const sw::Options& options, std::span<const sw::Pair> pairs,
                           std::span<sw::Alignment> alignments) {
      count(compute(sw::SmithWaterman(options, pairs, alignments, workspace_), schedule_));
    };
    const int threshold =
        std::max(min_score_of(best, scope_), criteria.min_further_score(query, best.target));
    const bool tiles = is_tile(best, scope_);
    HitFinder finder(
        scope_.request.scoring, align,
        {query, target, tiles ? std::min(threshold, min_piece_score_of(best, scope_)) : threshold,
         tiles},
        probes);
    std::vector<Hit> hits;
    while (hits.size() < scope_.request.max_hsps) {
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

  const Scope& scope_;
  const Strategies schedule_;
  sw::Workspace workspace_;
};

/// The workload on which the modules are checked and tuned: two random protein queries, and `size`
/// targets whose lengths are spread as in a database.
struct RandomProteins {
  std::mt19937_64 random;
  Request request{.scoring = sw::Scoring::protein(), .top = 50};
  Targets targets;
  Scope context{request, targets};
  std::array<Query, 2> queries{context.criteria.query_of("random", protein(60)),
                               context.criteria.query_of("random", protein(180))};
  std::vector<NumberedQuery> items{{0, &queries.front()}, {1, &queries.back()}};

  RandomProteins(std::size_t size, std::uint64_t seed) : random(seed), targets(database(size)) {}

 private:
  std::string protein(double length) {
    std::string letters(static_cast<std::size_t>(length) + 1, 'A');
    for (char& letter : letters) letter = request.scoring.letters()[random() % 20];
    return letters;
  }

  Targets database(std::size_t size) {
    Targets all;
    while (all.titles.size() < size)
      all.add("random", protein(std::lognormal_distribution(5.3, 0.7)(random)), request.scoring);
    return all;
  }
};

}  // namespace

void add_kernels(weft::Registry& registry) {
  weft::KernelEntry first = weft::entry_for<EachTarget, Scope>();
  first.oracle = std::make_shared<weft::Oracle>(weft::Oracle{
      .generate =
          [](std::size_t size, std::uint64_t seed) {
            return weft::sample_of<NumberedQuery>(std::make_shared<RandomProteins>(size, seed));
          },
      .suite = [] { return std::vector<weft::SampleSpec>{{"proteins", 2048, 1}}; }});
  registry.add("each_target", std::move(first))
      .add("score_targets", checked_entry<ScoreTargets, Probe, Scope>())
      .add("keep_top", weft::entry_for<KeepTop, Scope>())
      .add("align_targets", checked_entry<AlignTargets, Hit, Scope>());
}

}  // namespace gpualign::search
