#include "align/chaining/path_cutter.hpp"

#include <algorithm>
#include <cstdlib>

namespace gpualign {
namespace {

/// The longest run of a CIGAR that BAM can hold.
constexpr int kLongestRun = (1 << 28) - 1;

/// The maximum score of a part. The sum of two such scores still fits in an int.
constexpr int kHighestScore = (1 << 30) - 1;

}  // namespace

PathCutter::PathCutter(const Options& options)
    : scores_(options.long_scores),
      min_score_(std::max(options.min_long_score, 1)),
      max_bases_(std::min(kLongestRun, kHighestScore / scores_.match)) {}

/// Each part ends where its score peaks, and the search for the next part starts there.
std::span<const Path::Stretch> PathCutter::cut(const Path& path, Point from, int end,
                                               bool accurate) {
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

bool PathCutter::drops_off(const Point& peak, const Point& later) const {
  const std::int64_t shift = std::abs((later.target - peak.target) - (later.query - peak.query));
  const int extend = std::min(scores_.gaps.extend, scores_.long_gaps.extend);
  return value_at(peak) - value_at(later) - shift * extend > kDropOffMatches * scores_.match;
}

void PathCutter::keep(const Stretch& part) {
  if (part.score() < min_score_ || 2 * value_of(part) < min_score_) return;
  if (!parts_.empty() && joins(parts_.back(), part)) {
    parts_.back().end = part.end;
  } else {
    parts_.push_back(part);
  }
}

/// Whether to report two parts as one. A poor stretch of a read is not a breakpoint, so they are
/// joined if that loses little score. Otherwise a long gap lies between them. A deletion is crossed
/// only between long parts, since a short one may be a chance copy of a repeat. An insertion must
/// be no longer than the parts, or a better alignment of the inserted bases could displace them.
bool PathCutter::joins(const Stretch& left, const Stretch& right) const {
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

}  // namespace gpualign
