#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "align/stages/context.hpp"

namespace gpualign {

/// An alignment ends where its score has fallen by so many matches, apart from a shift of diagonal.
inline constexpr int kDropOffMatches = 200;

/// Joins the aligned pieces of a chain, and cuts the whole where it passes through unlike bases.
class Stitcher {
 public:
  explicit Stitcher(Context& context) : context_(context), scores_(context.options.long_scores) {}

  /// The pieces go from a left end to a right end. The result's CIGARs are added to the context's.
  std::span<const Placement> stitch(std::span<const Piece> pieces);

 private:
  /// A place on the path, with the score of all before it.
  struct Point {
    std::uint32_t run = 0;
    std::uint32_t within = 0;
    std::int32_t query = 0;
    std::int32_t target = 0;
    std::int32_t score = 0;
  };
  struct Part {
    Point begin;
    Point end;

    int score() const { return end.score - begin.score; }
  };

  void append(weft::sw::CigarRun run);
  void move_gaps_left();
  bool advance(Point& point) const;
  bool drops_off(const Point& peak, const Point& later) const;
  void cut();
  void keep(const Part& part);
  void place(const Piece& first, const Part& part);

  Context& context_;
  const TwoPieceScores scores_;
  std::vector<weft::sw::CigarRun> path_;
  std::vector<weft::sw::Symbol> query_;
  std::vector<weft::sw::Symbol> target_;
  std::vector<Part> parts_;
  std::vector<Placement> placements_;
};

}  // namespace gpualign
