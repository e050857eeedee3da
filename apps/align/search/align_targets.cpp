// Finds the hits on a query's best targets. Most of the work on a target is its first alignment,
// and the scoring of what lies around it. That much is done for many targets at once, which fills
// the lanes, and a HitFinder then does the rest for each.
#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <set>
#include <utility>

#include "align/search/stages.hpp"
#include "align/search/thresholds.hpp"

namespace gpualign::search {
namespace {

namespace sw = weft::sw;

/// One query, or one frame of it, against one target.
struct Matrix {
  std::vector<Probe> probes;  ///< with the best first
  HitFinder::Task task;
  bool leads_its_target;

  const Probe& best() const { return probes.front(); }
  sw::Pair pair_in(const Window& window) const {
    return window.pair(task.query.symbols, task.target);
  }
};

Matrix matrix_of(std::span<const Probe> probes, bool leads_its_target, const Scope& scope) {
  const Probe& best = probes.front();
  const Target target = (*scope.targets)[best.target];
  const bool tiles = is_tile(best, scope);
  int threshold =
      std::max(min_score_of(best, scope), scope.criteria.min_further_score(*best.query, target));
  if (tiles) threshold = std::min(threshold, min_piece_score_of(best, scope));
  return {{probes.begin(), probes.end()},
          {*best.query, target.symbols, threshold, tiles},
          leads_its_target};
}

/// Appends a matrix for each frame that has probes on one target. In a tie, the first frame leads.
void add_matrices(std::span<const Probe> target, const Scope& scope,
                  std::vector<Matrix>& matrices) {
  std::vector<Probe> by_frame(target.begin(), target.end());
  std::ranges::stable_sort(by_frame, {}, [](const Probe& probe) { return probe.query->frame; });
  const Query* const leader =
      std::ranges::max(by_frame, {}, [](const Probe& probe) { return probe.window.score; }).query;
  for (std::span<const Probe> rest = by_frame; !rest.empty();) {
    const std::span<const Probe> frame = take_run(rest, &Probe::query);
    Matrix matrix = matrix_of(frame, frame.front().query == leader, scope);
    if (matrix.leads_its_target || matrix.best().window.score >= matrix.task.min_score)
      matrices.push_back(std::move(matrix));
  }
}

/// Aligns the pairs in one call, in which those with the same query are neighbours.
std::vector<sw::Alignment> aligned_together(std::span<const sw::Pair> pairs,
                                            const sw::Options& options, const Align& align) {
  std::vector<std::size_t> order(pairs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    return std::pair(reinterpret_cast<std::uintptr_t>(pairs[i].query.data()),
                     pairs[i].query.size());
  });
  std::vector<sw::Pair> sorted;
  sorted.reserve(pairs.size());
  for (const std::size_t i : order) sorted.push_back(pairs[i]);
  std::vector<sw::Alignment> found(pairs.size());
  if (!pairs.empty()) align(options, sorted, found);
  std::vector<sw::Alignment> alignments(pairs.size());
  for (std::size_t i = 0; i < order.size(); ++i) alignments[order[i]] = std::move(found[i]);
  return alignments;
}

/// Proteins are scored together only if they have the same letters of the query. Hits on different
/// targets seldom end at exactly the same letter, so this rounds a part's rows outwards.
Window with_common_rows(Window part, const Matrix& matrix, const sw::Scoring& scoring) {
  constexpr std::uint32_t kRows = 16;
  if (scoring.is_dna()) return part;
  Range& rows = part.box.query;
  rows = {rows.begin / kRows * kRows,
          std::min((rows.end + kRows - 1) / kRows * kRows, matrix.best().window.box.query.end)};
  return part;
}

void align_first_hits(std::span<Matrix* const> matrices, const sw::Scoring& scoring,
                      const Align& align) {
  std::vector<sw::Pair> pairs;
  for (const Matrix* matrix : matrices) {
    const Window& best = matrix->best().window;
    pairs.emplace_back(matrix->pair_in(best)).likely_score =
        static_cast<std::uint16_t>(std::clamp(best.score, 0, UINT16_MAX));
  }
  std::vector firsts =
      aligned_together(pairs, {scoring, sw::Mode::local, sw::Output::cigar}, align);
  for (auto first = firsts.begin(); Matrix* matrix : matrices)
    move_out_of(matrix->best().window.box, matrix->task.first.emplace(std::move(*first++)));
}

void score_around_first_hits(std::span<Matrix* const> matrices, const sw::Scoring& scoring,
                             const Align& align) {
  std::vector<std::pair<Matrix*, Window>> parts;
  std::vector<sw::Pair> pairs;
  for (Matrix* matrix : matrices) {
    const Window& best = matrix->best().window;
    for (const Box& box : best.box.around(box_of(*matrix->task.first))) {
      if (!matrix->task.may_hold_a_hit(box, scoring)) continue;
      parts.emplace_back(matrix, Window{box, best.reverse});
      pairs.push_back(matrix->pair_in(with_common_rows(parts.back().second, *matrix, scoring)));
    }
  }
  const std::vector scores = aligned_together(pairs, {scoring}, align);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    auto& [matrix, part] = parts[i];
    part.score = scores[i].score;
    if (part.score < matrix->task.min_score || pairs[i].query.size() == part.box.query.size())
      matrix->task.scored.push_back(part);
  }
}

/// Fills in `first` and `scored` of each task that does not hold pieces.
void work_ahead(std::span<Matrix> matrices, const Request& request, const Align& align) {
  std::vector<Matrix*> whole;
  for (Matrix& matrix : matrices) {
    if (!matrix.task.holds_pieces) whole.push_back(&matrix);
  }
  align_first_hits(whole, request.scoring, align);
  if (request.max_hsps > 1) score_around_first_hits(whole, request.scoring, align);
}

/// Returns the reported hits in one matrix, from the best down.
std::vector<Hit> hits_in(Matrix& matrix, const Scope& scope, const Align& align) {
  const Query& query = matrix.task.query;
  const Target target = (*scope.targets)[matrix.best().target];
  HitFinder finder(scope.request.scoring, align, matrix.task, matrix.probes);
  std::vector<Hit> hits;
  while (hits.size() < scope.request.max_hsps) {
    std::optional<Hit> hit = finder.next();
    if (!hit) break;
    hit->frame = query.frame;
    if (scope.criteria.admits(query, target, *hit, matrix.leads_its_target && hits.empty())) {
      hits.push_back(std::move(*hit));
    } else {
      finder.raise_min_score(scope.criteria.min_score_behind_bias(query, target));
    }
  }
  return hits;
}

/// A fast search of DNA scores only some windows, and a hit near the edge of one may go on in its
/// neighbour. Adds each missing window that contains a hit, and returns whether there was any.
bool add_windows_around(std::span<const Hit> hits, Matrix& matrix, const Scope& scope,
                        const Align& align) {
  if (!scope.search.store.seeded() || matrix.task.holds_pieces) return false;
  const Tiling::Grid grid = scope.tiling.grid(matrix.task.query.size(), matrix.task.target.size());
  std::set<std::pair<bool, Box>> known;
  for (const Probe& probe : matrix.probes) known.emplace(probe.window.reverse, probe.window.box);
  std::vector<Window> added;
  std::vector<sw::Pair> pairs;
  for (const Hit& hit : hits) {
    grid.for_each_holding(hit.box(), [&](std::size_t i) {
      if (known.emplace(hit.reverse, grid[i]).second)
        pairs.push_back(matrix.pair_in(added.emplace_back(grid[i], hit.reverse)));
    });
  }
  if (added.empty()) return false;
  const std::vector scores = aligned_together(pairs, {scope.request.scoring}, align);
  for (std::size_t i = 0; i < added.size(); ++i) {
    added[i].score = scores[i].score;
    Probe probe = matrix.best();
    probe.window = added[i];
    matrix.probes.push_back(probe);
  }
  matrix.task.first.reset();
  return true;
}

/// The best targets of one query so far, with their hits.
class TopTargets {
 public:
  TopTargets(std::uint32_t parent, const Scope& scope) : request_(scope.request) {
    if (const auto last = scope.last_ranks.find(parent); last != scope.last_ranks.end())
      last_of_earlier_parts_ = last->second;
  }

  std::size_t room() const { return request_.top - top_.size(); }

  bool outrank(TargetRank rank) const {
    return last_of_earlier_parts_ < rank || (room() == 0 && top_.rbegin()->first < rank);
  }

  /// `hits` are those of all the frames on one target.
  void add(std::vector<Hit> hits) {
    if (hits.empty()) return;
    std::ranges::stable_sort(hits, std::greater(),
                             [](const Hit& hit) { return hit.alignment.score; });
    hits.resize(std::min(hits.size(), request_.max_hsps));
    const TargetRank rank(-hits.front().alignment.score, hits.front().target);
    top_.emplace(rank, std::move(hits));
    if (top_.size() > request_.top) top_.erase(std::prev(top_.end()));
  }

  auto hits() const { return top_ | std::views::values | std::views::join; }

 private:
  const Request& request_;
  TargetRank last_of_earlier_parts_{0, 0};
  std::map<TargetRank, std::vector<Hit>> top_;
};

/// Removes the next targets' probes, and returns the matrices of those that may be among the top.
std::vector<Matrix> take_matrices(std::span<const Probe>& probes, const TopTargets& top,
                                  const Scope& scope) {
  constexpr std::size_t kFewestAtOnce = 32;
  constexpr std::size_t kMostAtOnce = 512;
  std::vector<Matrix> matrices;
  while (!probes.empty() && matrices.size() < std::clamp(top.room(), kFewestAtOnce, kMostAtOnce)) {
    const std::span<const Probe> target = take_run(probes, &Probe::target);
    if (is_tile(target.front(), scope) || !top.outrank(target.front().rank()))
      add_matrices(target, scope, matrices);
  }
  return matrices;
}

}  // namespace

std::vector<StoredHit> AlignTargets::hits(std::span<const Probe> probes, const Scope& scope,
                                          const Align& align, weft::ArenaView<CigarRun> cigars) {
  TopTargets top(probes.front().parent, scope);
  while (!probes.empty()) {
    std::vector<Matrix> matrices = take_matrices(probes, top, scope);
    work_ahead(matrices, scope.request, align);
    std::vector<Hit> on_target;
    for (Matrix& matrix : matrices) {
      if (!on_target.empty() && on_target.front().target != matrix.best().target)
        top.add(std::exchange(on_target, {}));
      std::vector<Hit> hits = hits_in(matrix, scope, align);
      while (add_windows_around(hits, matrix, scope, align)) hits = hits_in(matrix, scope, align);
      std::ranges::move(hits, std::back_inserter(on_target));
    }
    top.add(std::move(on_target));
  }
  std::vector<StoredHit> stored;
  for (const Hit& hit : top.hits()) {
    const std::span cigar = hit.alignment.cigar;
    stored.push_back({hit.parent,
                      hit.target,
                      {hit.box(), hit.reverse, hit.alignment.score},
                      hit.corrected_score,
                      hit.frame,
                      cigars.append(cigar.size()),
                      cigar.size()});
    std::ranges::copy(cigar, cigars.at(stored.back().first_run, cigar.size()).begin());
  }
  return stored;
}

}  // namespace gpualign::search
