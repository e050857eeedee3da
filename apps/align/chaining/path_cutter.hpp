#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "align/chaining/path.hpp"

namespace gpualign {

/// Like minimap2's Z-drop: an alignment ends where its score has fallen from its peak by the score
/// of this many matches, not counting the cost of extending a gap to the new diagonal.
inline constexpr int kDropOffMatches = 200;

/// Splits a path into the stretches that are reported, by cutting out those that align poorly.
class PathCutter {
 public:
  explicit PathCutter(const Options& options);

  /// Cuts the path between the point `from` and the query offset `end`. The default scores allow
  /// for many errors; if the read is `accurate`, a match counts for less.
  std::span<const Path::Stretch> cut(const Path& path, Path::Point from, int end, bool accurate);

 private:
  using Point = Path::Point;
  using Stretch = Path::Stretch;

  std::int64_t value_at(const Point& point) const {
    return point.score - discount_ * point.matches;
  }
  std::int64_t value_of(const Stretch& part) const {
    return value_at(part.end) - value_at(part.begin);
  }
  bool drops_off(const Point& peak, const Point& later) const;
  bool joins(const Stretch& left, const Stretch& right) const;
  void keep(const Stretch& part);

  const TwoPieceScores scores_;
  const int min_score_;
  const int max_bases_;        ///< the maximum number of read bases in one part
  std::int64_t discount_ = 0;  ///< subtracted from the score of each match
  std::vector<Stretch> parts_;
};

}  // namespace gpualign
