#include "align/batch/placements.hpp"

#include <algorithm>
#include <compare>
#include <ranges>
#include <tuple>

#include "align/index/hash.hpp"

namespace gpualign {
namespace {

using weft::sw::CigarRun;
using weft::sw::Edit;

constexpr auto first_diagonal = [](const Placement& p) { return p.span.begin - p.begin; };
constexpr auto last_diagonal = [](const Placement& p) { return p.span.end - p.end; };

/// Removes duplicates, keeping the best of each set. Two alignments are duplicates if they
/// overlap in the read and have the same strand and `diagonal_of`.
template <class Diagonal, class IsBetter>
std::span<Placement> without_duplicates(std::span<Placement> placements, Diagonal diagonal_of,
                                        IsBetter is_better) {
  const auto line = [&](const Placement& p) { return 2 * diagonal_of(p) + (p.reverse ? 1 : 0); };
  std::ranges::sort(placements, [&](const Placement& a, const Placement& b) {
    return line(a) != line(b) ? line(a) < line(b) : is_better(a, b);
  });
  std::size_t kept = 0;
  for (const Placement& placement : placements) {
    bool is_a_version = false;
    for (const Placement& better : placements.first(kept) | std::views::reverse) {
      if (line(better) != line(placement)) break;
      is_a_version |= better.contig == placement.contig && better.begin < placement.end &&
                      placement.begin < better.end;
    }
    if (!is_a_version) placements[kept++] = placement;
  }
  return placements.first(kept);
}

/// The running score along an alignment, and the best score of any stretch of it so far.
struct ScoreSum {
  int sum = 0;
  int lowest = 0;
  int best = 0;

  void add(int points) {
    sum += points;
    lowest = std::min(lowest, sum);
    best = std::max(best, sum - lowest);
  }

  /// Adds the columns of a span of the reference, against the placement's read from `offset` on.
  void compare(const Context& context, const Placement& placement, int offset, Interval span) {
    std::array<weft::sw::Symbol, 64> read{};
    std::array<weft::sw::Symbol, 64> reference{};
    for (int at = 0; at < span.length(); at += static_cast<int>(read.size())) {
      const std::size_t count = std::min<std::size_t>(span.length() - at, read.size());
      context.symbols(placement.read, placement.reverse, std::span(read).first(count), offset + at);
      context.reference().symbols(span.begin + at, std::span(reference).first(count));
      for (std::size_t i = 0; i < count; ++i) add(context.options.score_of(read[i], reference[i]));
    }
  }
};

ScoreSum path_of(const Context& context, const Placement& placement) {
  ScoreSum path;
  for_each_run(context, placement, [&](CigarRun run, int offset, Position position) {
    if (run.edit != Edit::match) return path.add(-context.options.gaps.of(run.length));
    path.compare(context, placement, offset, {position, position + run.length});
  });
  return path;
}

/// Gaps are left-aligned, so the matches on a diagonal may continue past the next gap. Each of the
/// alignment's diagonals is therefore also scored by itself, without gaps.
int best_local_score(const Context& context, const Placement& placement) {
  int best = path_of(context, placement).best;
  if (placement.runs == 0) return best;
  for_each_run(context, placement, [&](CigarRun run, int offset, Position position) {
    if (run.edit != Edit::match) return;
    const Interval diagonal{position - offset, position - offset + context.length(placement.read)};
    const Interval inside = diagonal.within(context.reference().spans()[placement.contig]);
    ScoreSum ungapped;
    ungapped.compare(context, placement, static_cast<int>(inside.begin - diagonal.begin), inside);
    best = std::max(best, ungapped.best);
  });
  return best;
}

}  // namespace

std::array<std::span<Placement>, 2> by_mate(const Context& context,
                                            std::span<Placement> placements) {
  const std::span<Placement> second = std::ranges::partition(
      placements, [&](const Placement& p) { return !context.paired() || p.read % 2 == 0; });
  return {placements.first(placements.size() - second.size()), second};
}

std::span<Placement> rank_distinct(const Context& context, std::span<Placement> placements) {
  if (placements.size() < 2) return placements;
  const std::uint64_t tie_break = context.tie_break(placements.front().read);
  const bool has_alts = context.reference().has_alts();
  const auto among_equals = [&](const Placement& p) {
    return std::tuple(hash_with(tie_break, first_diagonal(p)), p.reverse, p.runs, p.span, p.begin,
                      p.end, p.max_mapq);
  };
  const auto is_better = [&](const Placement& a, const Placement& b) {
    if (has_alts && is_on_alt_contig(context, a) != is_on_alt_contig(context, b))
      return is_on_alt_contig(context, b);
    if (a.adjusted_score != b.adjusted_score) return a.adjusted_score > b.adjusted_score;
    if (const auto order = among_equals(a) <=> among_equals(b); std::is_neq(order))
      return std::is_lt(order);
    return std::ranges::lexicographical_compare(context.cigar(a), context.cigar(b));
  };
  placements = without_duplicates(placements, first_diagonal, is_better);
  if (std::ranges::any_of(placements, [](const Placement& p) { return p.runs > 0; }))
    placements = without_duplicates(placements, last_diagonal, is_better);
  std::ranges::sort(placements, is_better);
  return placements;
}

int best_adjusted_score(const Context& context, std::span<const Placement> placements) {
  int best = 0;
  for (const Placement& placement : placements)
    if (!is_on_alt_contig(context, placement)) best = std::max(best, placement.adjusted_score);
  return best;
}

bool is_in_a_tandem_repeat(const Context& context, const Placement& placement,
                           std::span<const Placement> all) {
  return context.evidence[placement.read].tandem ||
         std::ranges::any_of(all, [&](const Placement& other) {
           return &other != &placement && other.span.overlaps(placement.span) &&
                  compete(other, placement, context.length(placement.read));
         });
}

bool is_on_alt_contig(const Context& context, const Placement& placement) {
  return context.reference().has_alts() && context.reference().is_alt(placement.contig);
}

int score_along(const Context& context, const Placement& placement) {
  return path_of(context, placement).sum;
}

bool reaches(const Context& context, const Placement& placement, int min_score) {
  if (context.chained[placement.read]) return true;  // it has passed the threshold for long reads
  min_score = std::max(min_score, 1);
  if (placement.score >= min_score) return true;
  return placement.adjusted_score >= min_score && best_local_score(context, placement) >= min_score;
}

int error_free_adjusted_score(const Context& context, const Placement& placement) {
  return placement.adjusted_score - placement.score + placement.bases() * context.options.match;
}

int depth_within(const Context& context, const Placement& placement) {
  // A seed that reaches past a clipped end would miss every locus, so it is not counted.
  const int length = context.length(placement.read);
  const int half_seed = context.index().shape().length() / 2;
  Placement middles = placement;
  if (placement.begin > 0) middles.begin = std::min(placement.begin + half_seed, length);
  if (placement.end < length) middles.end = std::max(placement.end - half_seed + 1, 0);
  return context.evidence[placement.read].depth_in(ReadPart::of(middles, length));
}

}  // namespace gpualign
