#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "align/chaining/path.hpp"

namespace gpualign {

/// An alignment ends where its score has fallen by so many matches, apart from a shift of diagonal.
inline constexpr int kDropOffMatches = 200;

/// Finds the stretches of a path that are reported, by cutting out those of unlike bases.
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
  const int least_score_;
  const int most_bases_;       ///< of the read, in one part
  std::int64_t discount_ = 0;  ///< of each match
  std::vector<Stretch> parts_;
};

}  // namespace gpualign
