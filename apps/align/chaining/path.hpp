#pragma once

#include <algorithm>
#include <climits>
#include <cstdint>
#include <span>
#include <utility>

#include "align/batch/batch_view.hpp"

namespace gpualign {

/// An alignment of a long read, with the symbols of both sequences, to be scored step by step.
class Path {
 public:
  /// A longer gap is likely to be a variant, and counts as this many errors.
  static constexpr std::uint32_t kMaxErrorsPerGap = 16;

  /// A boundary between two columns of the alignment, with totals over all the columns before it.
  struct Point {
    std::uint32_t run = 0;
    std::uint32_t within = 0;
    std::int32_t query = 0;
    std::int32_t target = 0;
    std::int32_t matches = 0;
    std::int32_t errors = 0;  ///< mismatches, and bases of gaps
    std::int64_t score = 0;
  };

  struct Stretch {
    Point begin;
    Point end;

    constexpr int bases() const { return end.query - begin.query; }
    constexpr std::int64_t score() const { return end.score - begin.score; }
    /// The stretch's error rate, after subtracting `ignored_errors` from its number of errors.
    constexpr ErrorRate error_rate(int ignored_errors = 0) const {
      const std::int64_t errors = std::max(end.errors - begin.errors - ignored_errors, 0);
      const std::int64_t columns = errors + end.matches - begin.matches;
      return static_cast<ErrorRate>(100 * kPercent * errors / std::max<std::int64_t>(columns, 1));
    }
  };

  WEFT_PORTABLE Path(const BatchView& batch, ScratchSpace& scratch)
      : batch_(batch), scores_(batch.options.long_scores), scratch_(scratch), runs_(scratch) {}

  /// Builds the path from the aligned pieces of one chain, in order from its left end to its right.
  WEFT_PORTABLE void join(std::span<const ChainPiece> pieces) {
    const ChainPiece& first = pieces.front();
    start({.parent = batch_.fragment_of(first.parent),
           .read = first.parent,
           .span = {first.span.begin, pieces.back().span.end},
           .contig = first.contig,
           .begin = first.begin,
           .end = pieces.back().end,
           .reverse = first.reverse,
           .max_mapq = static_cast<std::uint8_t>(std::clamp(first.score_margin, 0, +kMaxMapq))});
    for (int done = first.begin; const ChainPiece& piece : pieces) {
      append(
          {Edit::match, static_cast<std::uint32_t>(piece.begin - std::exchange(done, piece.end))});
      for (const CigarRun run : batch_.cigar(piece)) append(run);
    }
    move_gaps_left();
  }

  WEFT_PORTABLE void load(const Placement& placement) {
    start(placement);
    if (placement.runs == 0) append({Edit::match, static_cast<std::uint32_t>(placement.bases())});
    for (const CigarRun run : batch_.cigar(placement)) append(run);
  }

  /// The read and reference intervals that the path covers. Its score and CIGAR are not to be used.
  constexpr const Placement& extent() const { return extent_; }

  /// Moves `point` past one gap, one column that is not a match, or up to `max_bases` consecutive
  /// matches. Returns false if `point` is already at the path's end.
  WEFT_GPU_NOINLINE WEFT_PORTABLE bool advance(Point& point, int max_bases = INT_MAX) const {
    if (point.run == runs_.size()) return false;
    const auto [edit, length] = runs_[point.run];
    if (edit != Edit::match) {
      (edit == Edit::insertion ? point.query : point.target) += static_cast<int>(length);
      point.score -= scores_.of_gap(edit, length);
      point.errors += static_cast<int>(std::min(length, +kMaxErrorsPerGap));
      ++point.run;
      return true;
    }
    const weft::sw::Symbol* const query = &query_[point.query];
    const weft::sw::Symbol* const target = &target_[point.target];
    int count = 0;
    for (max_bases = std::min(max_bases, static_cast<int>(length - point.within));
         count < max_bases; ++count) {
      if (query[count] != target[count] || query[count] == weft::sw::Scoring::kAmbiguousBase) break;
    }
    if (count > 0) {
      point.score += std::int64_t{count} * scores_.match;
      point.matches += count;
    } else {
      point.score += scores_.of_pair(*query, *target);
      if (std::max(*query, *target) != weft::sw::Scoring::kAmbiguousBase) ++point.errors;
      count = 1;
    }
    point.query += count;
    point.target += count;
    point.within += count;
    if (point.within == length) {
      ++point.run;
      point.within = 0;
    }
    return true;
  }

  WEFT_PORTABLE Stretch whole() const {
    Stretch stretch;
    while (advance(stretch.end)) {
    }
    return stretch;
  }

  /// Makes a placement of a stretch, which must start and end with a match. Appends its CIGAR to
  /// `cigars`.
  WEFT_PORTABLE Placement place(const Stretch& stretch, weft::ArenaView<CigarRun> cigars) const {
    const auto& [begin, end] = stretch;
    Placement placement = extent_;
    placement.span = {extent_.span.begin + begin.target, extent_.span.begin + end.target};
    placement.begin = extent_.begin + begin.query;
    placement.end = extent_.begin + end.query;
    placement.adjusted_score = placement.score = static_cast<std::int32_t>(stretch.score());
    placement.runs = end.run - begin.run + (end.within > 0 ? 1 : 0);
    placement.first_run = static_cast<std::uint32_t>(cigars.append(placement.runs));
    const std::span cigar = cigars.at(placement.first_run, placement.runs);
    for (std::size_t i = 0; i < cigar.size(); ++i) cigar[i] = runs_[begin.run + i];
    if (end.within > 0) cigar.back().length = end.within;
    cigar.front().length -= begin.within;
    return placement;
  }

 private:
  WEFT_GPU_NOINLINE WEFT_PORTABLE void start(const Placement& extent) {
    extent_ = extent;
    const std::size_t size = extent.bases() + extent.span.length();
    if (symbols_.size() < size)
      symbols_ = scratch_.allocate<weft::sw::Symbol>(size + symbols_.size() / 2);
    query_ = symbols_.first(extent.bases());
    target_ = symbols_.subspan(query_.size(), extent.span.length());
    batch_.bases.symbols(batch_.start(extent.read, extent.reverse) + extent.begin, query_);
    batch_.reference.symbols(extent.span.begin, target_);
    runs_.clear();
  }

  WEFT_PORTABLE void append(CigarRun run) {
    if (run.length == 0) return;
    if (runs_.empty() || runs_.back().edit != run.edit) runs_.push_back({run.edit, 0});
    runs_.back().length += run.length;
  }

  /// Moves each gap as far left as it goes without changing the score. The kernels could not move a
  /// gap past a pin, and the left end, which was aligned backwards, has its gaps at the right.
  WEFT_PORTABLE void move_gaps_left() {
    std::size_t query = 0;
    std::size_t target = 0;
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      const auto [edit, length] = runs_[i];
      if (i > 0 && i + 1 < runs_.size() && runs_[i - 1].edit == Edit::match &&
          runs_[i + 1].edit == Edit::match) {
        const auto& symbols = edit == Edit::insertion ? query_ : target_;
        const std::size_t& at = edit == Edit::insertion ? query : target;
        for (; runs_[i - 1].length > 1 && symbols[at - 1] == symbols[at + length - 1];
             --query, --target) {
          --runs_[i - 1].length;
          ++runs_[i + 1].length;
        }
      }
      if (edit != Edit::deletion) query += length;
      if (edit != Edit::insertion) target += length;
    }
  }

  const BatchView& batch_;
  const TwoPieceScores scores_;
  ScratchSpace& scratch_;
  Placement extent_{};
  ScratchVector<CigarRun> runs_;
  std::span<weft::sw::Symbol> symbols_;  ///< the memory for the two below
  std::span<weft::sw::Symbol> query_;
  std::span<weft::sw::Symbol> target_;
};

}  // namespace gpualign
