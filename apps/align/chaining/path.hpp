#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "align/batch/context.hpp"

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

    int bases() const { return end.query - begin.query; }
    std::int64_t score() const { return end.score - begin.score; }
    /// The stretch's error rate, after subtracting `ignored_errors` from its number of errors.
    ErrorRate error_rate(int ignored_errors = 0) const;
  };

  explicit Path(const Context& context) : context_(context), scores_(context.options.long_scores) {}

  /// Builds the path from the aligned pieces of one chain, in order from its left end to its right.
  void join(std::span<const ChainPiece> pieces);
  void load(const Placement& placement);

  /// The read and reference intervals that the path covers. Its score and CIGAR are not to be used.
  const Placement& extent() const { return extent_; }

  /// Moves `point` past one gap, one column that is not a match, or up to `max_bases` consecutive
  /// matches. Returns false if `point` is already at the path's end.
  bool advance(Point& point, int max_bases = std::numeric_limits<int>::max()) const;
  Stretch whole() const;

  /// Makes a placement of a stretch, which must start and end with a match. Appends its CIGAR to
  /// `cigars`.
  Placement place(const Stretch& stretch, std::vector<weft::sw::CigarRun>& cigars) const;

 private:
  void start(const Placement& extent);
  void append(weft::sw::CigarRun run);
  void move_gaps_left();

  const Context& context_;
  const TwoPieceScores scores_;
  Placement extent_{};
  std::vector<weft::sw::CigarRun> runs_;
  std::vector<weft::sw::Symbol> query_;
  std::vector<weft::sw::Symbol> target_;
};

}  // namespace gpualign
