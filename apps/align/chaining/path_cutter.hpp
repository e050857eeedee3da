#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>

#include "align/chaining/path.hpp"

namespace gpualign {

/// Like minimap2's Z-drop: an alignment ends where its score has fallen from its peak by the score
/// of this many matches, not counting the cost of extending a gap to the new diagonal.
inline constexpr int kDropOffMatches = 200;

/// Splits a path into the stretches that are reported, by cutting out those that align poorly.
class PathCutter {
 public:
  using Point = Path::Point;
  using Stretch = Path::Stretch;

  WEFT_PORTABLE PathCutter(const Options& options, ScratchSpace& scratch)
      : scores_(options.long_scores),
        min_score_(std::max(options.min_long_score, 1)),
        max_bases_(std::min(+kLongestRun, kHighestScore / scores_.match)),
        parts_(scratch) {}

  /// Cuts the path between the point `from` and the query offset `end`. The default scores allow
  /// for many errors; if the read is `accurate`, a match counts for less. Each part ends where its
  /// score peaks, and the search for the next part starts there.
  WEFT_PORTABLE std::span<const Stretch> cut(const Path& path, Point from, int end, bool accurate) {
    discount_ = accurate && scores_.mismatch < 4 * scores_.match ? scores_.match / 2 : 0;
    parts_.clear();
    for (Point begin = from, peak; begin.query < end; begin = peak) {
      const int stop = begin.query + std::min(end - begin.query, max_bases_);
      Point here = begin;
      path.advance(here, stop - here.query);
      peak = here;
      if (value_at(here) <= value_at(begin)) continue;
      while (here.query < stop && path.advance(here, stop - here.query)) {
        if (value_at(here) > value_at(peak)) {
          peak = here;
        } else if (value_at(here) <= value_at(begin) || drops_off(peak, here)) {
          break;
        }
      }
      keep({begin, peak});
    }
    return parts_;
  }

 private:
  /// The longest run of a CIGAR that BAM can hold.
  static constexpr int kLongestRun = (1 << 28) - 1;

  /// The maximum score of a part. The sum of two such scores still fits in an int.
  static constexpr int kHighestScore = (1 << 30) - 1;

  constexpr std::int64_t value_at(const Point& point) const {
    return point.score - discount_ * point.matches;
  }
  constexpr std::int64_t value_of(const Stretch& part) const {
    return value_at(part.end) - value_at(part.begin);
  }

  WEFT_PORTABLE bool drops_off(const Point& peak, const Point& later) const {
    const std::int64_t deleted = (later.target - peak.target) - (later.query - peak.query);
    const Edit gap = deleted > 0 ? Edit::deletion : Edit::insertion;
    const int extend = std::min(scores_.gaps[gap].extend, scores_.long_gaps[gap].extend);
    return value_at(peak) - value_at(later) - std::abs(deleted) * extend >
           kDropOffMatches * scores_.match;
  }

  WEFT_PORTABLE void keep(const Stretch& part) {
    if (part.score() < min_score_ || 2 * value_of(part) < min_score_) return;
    if (!parts_.empty() && joins(parts_.back(), part)) {
      parts_.back().end = part.end;
    } else {
      parts_.push_back(part);
    }
  }

  /// Whether to report two parts as one. A poor stretch of a read is not a breakpoint, so they are
  /// joined if that loses little score. Otherwise a long gap lies between them. A deletion is
  /// crossed only between long parts, since a short one may be a chance copy of a repeat. An
  /// insertion must be no longer than the parts, or a better alignment of the inserted bases could
  /// displace them.
  WEFT_PORTABLE bool joins(const Stretch& left, const Stretch& right) const {
    constexpr int kSureMatches = 1'000;
    const Stretch joined{left.begin, right.end};
    if (drops_off(left.end, right.begin) || joined.score() < min_score_ ||
        joined.bases() > max_bases_) {
      return false;
    }
    if (joined.score() >= std::max(left.score(), right.score()) - kDropOffMatches * scores_.match)
      return true;
    const int inserted = right.begin.query - left.end.query;
    if (inserted > right.begin.target - left.end.target)
      return inserted <= left.bases() + right.bases();
    return std::min(left.score(), right.score()) >= kSureMatches * scores_.match;
  }

  const TwoPieceScores scores_;
  const int min_score_;
  const int max_bases_;        ///< the maximum number of read bases in one part
  std::int64_t discount_ = 0;  ///< subtracted from the score of each match
  ScratchVector<Stretch> parts_;
};

}  // namespace gpualign
