// The traceback of the DNA kernels. It breaks ties as reference.cpp does. It can pause at any row,
// even within a gap, while the decisions of the rows above are computed again.
#pragma once

#include <algorithm>

#include <weft/kernels/smith_waterman/gpu/dna/cells.hpp>

namespace weft::sw::gpu::dna {

template <DnaTask kTask>
class Walker {
 public:
  /// Sets the job's score and ends, and puts its walk at the best cell, or for a global alignment,
  /// at the last cell.
  WEFT_DEVICE static void start(const DnaOptions& options, Job& job) {
    Walk walk{job.query().size, job.target().size};
    if constexpr (kTask != DnaTask::two_piece) {
      const Scale<kTask> scale{options, job.pair};
      const int stored = job.best.score - int(scale.zero());
      const int past_the_query = stored % scale.kUnit;
      job.found.score = (stored + past_the_query) / scale.kUnit;
      walk.score = job.found.score - past_the_query * scale.bonuses().end;
      // On a faulty GPU the end could be anywhere, and the walk must still stay within its arrays.
      walk.row = std::max(std::min(job.best.row - past_the_query, walk.row), 0);
      walk.column = std::max(std::min(job.best.column - past_the_query, walk.column), 0);
    }
    job.found.query_end = walk.row;
    job.found.target_end = walk.column;
    job.walk = walk;
  }

  /// Walks until the row is above `first_row`, or the alignment is complete. Returns whether it is.
  /// `decisions(row, column)` gives a cell's.
  template <class DecisionsAt>
  WEFT_DEVICE static bool resume(const DnaOptions& options, Job& job, int first_row,
                                 DecisionsAt decisions) {
    Walker walker(options, job);
    Walk& at = walker.at_;
    while (at.row >= first_row && walker.is_inside()) walker.step(decisions(at.row, at.column));
    const bool is_complete = !walker.is_inside();
    if (is_complete) walker.follow_border();
    job.walk = at;
    return is_complete;
  }

 private:
  WEFT_DEVICE Walker(const DnaOptions& options, const Job& job)
      : options_(options),
        query_(job.query().codes),
        target_(job.target().codes),
        trail_(job.trail()),
        at_(job.walk) {}

  /// Whether a local alignment starts here.
  WEFT_DEVICE bool has_run_out() const {
    return is_local(kTask) && at_.gap == Walk::kNoGap && at_.score <= 0;
  }

  WEFT_DEVICE bool is_inside() const { return at_.row > 0 && at_.column > 0 && !has_run_out(); }

  WEFT_DEVICE Edit gap_kind() const { return at_.gap % 2 == 0 ? Edit::deletion : Edit::insertion; }

  WEFT_DEVICE void step(Decisions here) {
    if (at_.gap != Walk::kNoGap && !here[at_.gap]) leave_gap();
    if (has_run_out()) return;
    if (at_.gap == Walk::kNoGap && here[kByGap]) {
      const int insertion = here[kByInsertion] ? 1 : 0;
      const bool is_long = kTask == DnaTask::two_piece && here[kByLongDeletion + insertion];
      at_.gap = (is_long ? kLongDeletionGoesOn : kDeletionGoesOn) + insertion;
    }
    if (at_.gap == Walk::kNoGap) {
      if (is_local(kTask)) at_.score -= options_.score(query_[at_.row], target_[at_.column]);
      go(Edit::match);
    } else {
      at_.score += options_.gaps[gap_kind()].extend;
      go(gap_kind());
    }
  }

  WEFT_DEVICE void follow_border() {
    if (at_.gap != Walk::kNoGap) leave_gap();
    WEFT_UNROLL_NEVER
    while (at_.row > 0 && !has_run_out()) go(Edit::insertion);
    WEFT_UNROLL_NEVER
    while (at_.column > 0 && !is_local(kTask)) go(Edit::deletion);
  }

  WEFT_DEVICE void leave_gap() {
    at_.score += options_.gaps[gap_kind()].open;
    at_.gap = Walk::kNoGap;
  }

  WEFT_DEVICE void go(Edit edit) {
    if (at_.edits == 0 || edit != at_.last) ++at_.runs;
    trail_[at_.edits++] = at_.last = edit;
    if (edit != Edit::deletion) --at_.row;
    if (edit != Edit::insertion) --at_.column;
  }

  const DnaOptions& options_;
  const Symbol* query_;
  const Symbol* target_;
  Edit* trail_;
  Walk at_;
};

}  // namespace weft::sw::gpu::dna
