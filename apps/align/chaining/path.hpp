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
  static constexpr std::uint32_t kMostErrorsOfAGap = 16;

  /// A place between two columns, with the sums over all before it.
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
    /// The first `excused` errors are not counted.
    ErrorRate error_rate(int excused = 0) const;
  };

  explicit Path(const Context& context) : context_(context), scores_(context.options.long_scores) {}

  /// The pieces are aligned, and go from a left end to a right end.
  void join(std::span<const ChainPiece> pieces);
  void load(const Placement& placement);

  /// What it aligns. It has no score and no CIGAR.
  const Placement& extent() const { return extent_; }

  /// Passes a gap, or one unequal pair, or up to `most` matches in a row. False at the path's end.
  bool advance(Point& point, int most = std::numeric_limits<int>::max()) const;
  Stretch whole() const;

  /// The stretch starts and ends with a match. Its CIGAR is added to `cigars`.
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
