// Ranks and rescores one read's placements, for the stages after alignment.
#pragma once

#include <array>
#include <span>

#include "align/batch/context.hpp"

namespace gpualign {

/// Splits a fragment's placements into those of its first read and those of its second.
std::array<std::span<Placement>, 2> by_mate(const Context& context,
                                            std::span<Placement> placements);

/// Removes duplicate alignments of one locus, keeping the best of each, and returns the rest, which
/// it moves to the front. They are sorted best first, with those on ALT contigs last. The result
/// does not depend on the order of the input.
std::span<Placement> rank_distinct(const Context& context, std::span<Placement> placements);

/// The best clip-adjusted score among the placements that are not on an ALT contig, or 0.
int best_adjusted_score(const Context& context, std::span<const Placement> placements);

/// Whether the read also fits at a place that overlaps this one. `all` are the read's placements.
bool is_in_a_tandem_repeat(const Context& context, const Placement& placement,
                           std::span<const Placement> all);

bool is_on_alt_contig(const Context& context, const Placement& placement);

/// Calls `visit(run, offset, position)` for each run of the CIGAR, with where the run starts in the
/// read and in the reference.
template <class Visit>
void for_each_run(const Context& context, const Placement& placement, Visit visit) {
  using weft::sw::Edit;
  int offset = placement.begin;
  Position position = placement.span.begin;
  const weft::sw::CigarRun ungapped{Edit::match, static_cast<std::uint32_t>(placement.bases())};
  for (const weft::sw::CigarRun run :
       placement.runs == 0 ? std::span(&ungapped, 1) : context.cigar(placement)) {
    visit(run, offset, position);
    if (run.edit != Edit::deletion) offset += static_cast<int>(run.length);
    if (run.edit != Edit::insertion) position += run.length;
  }
}

/// Scores a short read against the reference, along the placement's CIGAR.
int score_along(const Context& context, const Placement& placement);

/// Whether the best local alignment at the placement's locus scores at least `min_score`. That
/// alignment may score more than the placement, if the placement was extended to an end of the read
/// through mismatches or a gap.
bool reaches(const Context& context, const Placement& placement, int min_score);

/// The clip-adjusted score that the placement would have if all its aligned bases matched.
int error_free_adjusted_score(const Context& context, const Placement& placement);

/// The minimum number of differences that a locus must have from the placement's part of the read,
/// for the search to have missed that locus.
int depth_within(const Context& context, const Placement& placement);

}  // namespace gpualign
