#include "align/long_reads/stitcher.hpp"

#include <algorithm>
#include <cstdlib>

namespace gpualign {

using weft::sw::CigarRun;
using weft::sw::Edit;

std::span<const Placement> Stitcher::stitch(std::span<const Piece> pieces) {
  const Piece& first = pieces.front();
  query_.resize(pieces.back().end - first.begin);
  target_.resize(pieces.back().span.end - first.span.begin);
  context_.symbols(first.parent, first.reverse, query_, first.begin);
  context_.reference().symbols(first.span.begin, target_);

  path_.clear();
  for (int done = first.begin; const Piece& piece : pieces) {
    append({Edit::match, static_cast<std::uint32_t>(piece.begin - std::exchange(done, piece.end))});
    for (const CigarRun run : context_.cigar(piece)) append(run);
  }
  move_gaps_left();
  cut();
  placements_.clear();
  for (const Part& part : parts_) place(first, part);
  return placements_;
}

void Stitcher::append(CigarRun run) {
  if (run.length == 0) return;
  if (path_.empty() || path_.back().edit != run.edit) path_.push_back({run.edit, 0});
  path_.back().length += run.length;
}

/// A pin stops a gap, and the left end was aligned backwards. The score does not change.
void Stitcher::move_gaps_left() {
  std::size_t query = 0;
  std::size_t target = 0;
  for (std::size_t i = 0; i < path_.size(); ++i) {
    const auto [edit, length] = path_[i];
    if (i > 0 && i + 1 < path_.size() && path_[i - 1].edit == Edit::match &&
        path_[i + 1].edit == Edit::match) {
      const auto& symbols = edit == Edit::insertion ? query_ : target_;
      const std::size_t& at = edit == Edit::insertion ? query : target;
      for (; path_[i - 1].length > 1 && symbols[at - 1] == symbols[at + length - 1];
           --query, --target) {
        --path_[i - 1].length;
        ++path_[i + 1].length;
      }
    }
    if (edit != Edit::deletion) query += length;
    if (edit != Edit::insertion) target += length;
  }
}

/// Passes a gap, or one unequal pair, or all the matches in a row. False at the path's end.
bool Stitcher::advance(Point& point) const {
  if (point.run == path_.size()) return false;
  const auto [edit, length] = path_[point.run];
  if (edit != Edit::match) {
    (edit == Edit::insertion ? point.query : point.target) += static_cast<int>(length);
    point.score -= scores_.of_gap(length);
    ++point.run;
    return true;
  }
  const weft::sw::Symbol* const query = &query_[point.query];
  const weft::sw::Symbol* const target = &target_[point.target];
  int count = 0;
  for (const auto left = static_cast<int>(length - point.within); count < left; ++count) {
    if (query[count] != target[count] || query[count] == weft::sw::Scoring::kAmbiguousBase) break;
  }
  point.score += count > 0 ? count * scores_.match : scores_.of_pair(*query, *target);
  count = std::max(count, 1);
  point.query += count;
  point.target += count;
  point.within += count;
  if (point.within == length) point = {point.run + 1, 0, point.query, point.target, point.score};
  return true;
}

bool Stitcher::drops_off(const Point& peak, const Point& later) const {
  const int shift = std::abs((later.target - peak.target) - (later.query - peak.query));
  const int extend = std::min(scores_.gaps.extend, scores_.long_gaps.extend);
  return peak.score - later.score - shift * extend > kDropOffMatches * scores_.match;
}

/// Each part runs to its peak, and the next is sought from there.
void Stitcher::cut() {
  parts_.clear();
  for (Point begin, peak; begin.run < path_.size(); begin = peak) {
    Point here = begin;
    advance(here);
    peak = here;
    if (here.score <= begin.score) continue;
    while (advance(here) && here.score > begin.score && !drops_off(peak, here)) {
      if (here.score > peak.score) peak = here;
    }
    keep({begin, peak});
  }
}

/// A poor stretch of a read is no breakpoint, so a part joins the one before if little is lost. A
/// long gap stays within a part only if the bases on each side nearly pay for it.
void Stitcher::keep(const Part& part) {
  const int least = std::max(context_.options.least_long_score, 1);
  if (part.score() < least) return;
  if (!parts_.empty() && !drops_off(parts_.back().end, part.begin)) {
    const Part joined{parts_.back().begin, part.end};
    const int apart = std::max(parts_.back().score(), part.score());
    if (joined.score() >= std::max(least, apart - kDropOffMatches * scores_.match)) {
      parts_.back() = joined;
      return;
    }
  }
  parts_.push_back(part);
}

void Stitcher::place(const Piece& first, const Part& part) {
  const auto& [begin, end] = part;
  std::vector<CigarRun>& cigars = context_.cigars;
  const std::size_t first_run = cigars.size();
  cigars.insert(cigars.end(), path_.begin() + begin.run, path_.begin() + end.run);
  if (end.within > 0) cigars.push_back({Edit::match, end.within});
  cigars[first_run].length -= begin.within;
  placements_.push_back(
      {.parent = context_.fragment_of(first.parent),
       .read = first.parent,
       .span = {first.span.begin + begin.target, first.span.begin + end.target},
       .contig = first.contig,
       .begin = first.begin + begin.query,
       .end = first.begin + end.query,
       .score = part.score(),
       .merit = part.score(),
       .first_run = static_cast<std::uint32_t>(first_run),
       .runs = static_cast<std::uint32_t>(cigars.size() - first_run),
       .reverse = first.reverse,
       .most_quality = static_cast<std::uint8_t>(std::clamp(first.lead, 0, kMostQuality))});
}

}  // namespace gpualign
