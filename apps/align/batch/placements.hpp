// What the stages after alignment need to know of one read's placements.
#pragma once

#include <array>
#include <span>

#include "align/batch/context.hpp"

namespace gpualign {

/// Splits a fragment's placements into those of its first read and those of its second.
std::array<std::span<Placement>, 2> by_mate(const Context& context,
                                            std::span<Placement> placements);

/// Moves the best version of each distinct alignment to the front, and returns those. The best
/// comes first, and those on ALT contigs last. The order of the input makes no difference.
std::span<Placement> rank_distinct(const Context& context, std::span<Placement> placements);

/// The best clip-adjusted score of any that is not on an ALT contig, or 0.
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

/// Whether the best local alignment at its place scores at least this. That may be more than its
/// own score, if it was extended to an end of the read through mismatches or a gap.
bool reaches(const Context& context, const Placement& placement, int least_score);

/// The clip-adjusted score that it would have if the bases that it aligns all matched.
int flawless_adjusted_score(const Context& context, const Placement& placement);

/// The fewest differences that a locus must have in the bases that it aligns, to have been missed.
int depth_within(const Context& context, const Placement& placement);

}  // namespace gpualign
