// Ranks one read's placements, for the stages after alignment.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <span>
#include <tuple>

#include "align/batch/batch_view.hpp"

namespace gpualign {

/// Splits a fragment's placements into those of its first read and those of its second.
WEFT_PORTABLE inline std::array<std::span<Placement>, 2> by_mate(const BatchView& batch,
                                                                 std::span<Placement> placements) {
  const auto is_first = [&](const Placement& p) { return !batch.paired || p.read % 2 == 0; };
  const std::size_t first = placements.size() - ranges::partition(placements, is_first).size();
  return {placements.first(first), placements.subspan(first)};
}

constexpr bool is_on_alt_contig(const BatchView& batch, const Placement& placement) {
  return batch.reference.is_alt(placement.contig);
}

/// Removes duplicates, keeping the best of each set. Two alignments are duplicates if they
/// overlap in the read and have the same strand and `diagonal_of`.
template <class Diagonal, class IsBetter>
WEFT_PORTABLE std::span<Placement> without_duplicates(std::span<Placement> placements,
                                                      Diagonal diagonal_of, IsBetter is_better) {
  const auto line = [&](const Placement& p) { return 2 * diagonal_of(p) + (p.reverse ? 1 : 0); };
  ranges::sort(placements, [&](const Placement& a, const Placement& b) {
    return line(a) != line(b) ? line(a) < line(b) : is_better(a, b);
  });
  std::size_t kept = 0;
  for (const Placement& placement : placements) {
    bool is_a_version = false;
    for (std::size_t i = kept; i > 0 && line(placements[i - 1]) == line(placement); --i) {
      const Placement& better = placements[i - 1];
      is_a_version |= better.contig == placement.contig && better.begin < placement.end &&
                      placement.begin < better.end;
    }
    if (!is_a_version) placements[kept++] = placement;
  }
  return placements.first(kept);
}

/// Removes duplicate alignments of one locus, keeping the best of each, and returns the rest, which
/// it moves to the front. They are sorted best first, with those on ALT contigs last. The result
/// does not depend on the order of the input.
WEFT_GPU_NOINLINE WEFT_PORTABLE inline std::span<Placement> rank_distinct(
    const BatchView& batch, std::span<Placement> placements) {
  if (placements.size() < 2) return placements;
  const auto first_diagonal = [](const Placement& p) { return p.span.begin - p.begin; };
  const auto last_diagonal = [](const Placement& p) { return p.span.end - p.end; };
  const std::uint64_t tie_break = batch.tie_break(placements.front().read);
  const auto among_equals = [&](const Placement& p) {
    return std::tuple(hash_with(tie_break, first_diagonal(p)), p.reverse, p.runs, p.span, p.begin,
                      p.end, p.max_mapq);
  };
  const auto is_better = [&, has_alts = batch.reference.has_alts()](const Placement& a,
                                                                    const Placement& b) {
    if (has_alts && is_on_alt_contig(batch, a) != is_on_alt_contig(batch, b))
      return is_on_alt_contig(batch, b);
    if (a.adjusted_score != b.adjusted_score) return a.adjusted_score > b.adjusted_score;
    if (const auto order = among_equals(a) <=> among_equals(b); std::is_neq(order))
      return std::is_lt(order);
    return ranges::lexicographical_compare(batch.cigar(a), batch.cigar(b));
  };
  placements = without_duplicates(placements, first_diagonal, is_better);
  if (ranges::any_of(placements, [](const Placement& p) { return p.runs > 0; }))
    placements = without_duplicates(placements, last_diagonal, is_better);
  ranges::sort(placements, is_better);
  return placements;
}

/// The best clip-adjusted score among the placements that are not on an ALT contig, or 0.
constexpr int best_adjusted_score(const BatchView& batch, std::span<const Placement> placements) {
  int best = 0;
  for (const Placement& placement : placements)
    if (!is_on_alt_contig(batch, placement)) best = std::max(best, placement.adjusted_score);
  return best;
}

/// Whether the read also fits at a place that overlaps this one. `all` are the read's placements.
WEFT_PORTABLE inline bool is_in_a_tandem_repeat(const BatchView& batch, const Placement& placement,
                                                std::span<const Placement> all) {
  return batch.evidence[placement.read].tandem || ranges::any_of(all, [&](const Placement& other) {
           return &other != &placement && other.span.overlaps(placement.span) &&
                  compete(other, placement, batch.length(placement.read));
         });
}

/// The clip-adjusted score that the placement would have if all its aligned bases matched.
constexpr int error_free_adjusted_score(const BatchView& batch, const Placement& placement) {
  return placement.adjusted_score - placement.score + placement.bases() * batch.options.match;
}

/// The minimum number of differences that a locus must have from the placement's part of the read,
/// for the search to have missed that locus.
WEFT_PORTABLE inline int depth_within(const BatchView& batch, const Placement& placement) {
  // A seed that reaches past a clipped end would miss every locus, so it is not counted.
  const int length = batch.length(placement.read);
  const int half_seed = batch.shape.length() / 2;
  Placement middles = placement;
  if (placement.begin > 0) middles.begin = std::min(placement.begin + half_seed, length);
  if (placement.end < length) middles.end = std::max(placement.end - half_seed + 1, 0);
  return batch.evidence[placement.read].depth_in(ReadPart::of(middles, length));
}

}  // namespace gpualign
