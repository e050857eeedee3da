#include "align/chaining/path.hpp"

#include <algorithm>
#include <utility>

namespace gpualign {

using weft::sw::CigarRun;
using weft::sw::Edit;

ErrorRate Path::Stretch::error_rate(int ignored_errors) const {
  const std::int64_t errors = std::max(end.errors - begin.errors - ignored_errors, 0);
  const std::int64_t columns = errors + end.matches - begin.matches;
  return static_cast<ErrorRate>(100 * kPercent * errors / std::max<std::int64_t>(columns, 1));
}

void Path::join(std::span<const ChainPiece> pieces) {
  const ChainPiece& first = pieces.front();
  start({.parent = context_.fragment_of(first.parent),
         .read = first.parent,
         .span = {first.span.begin, pieces.back().span.end},
         .contig = first.contig,
         .begin = first.begin,
         .end = pieces.back().end,
         .reverse = first.reverse,
         .max_mapq = static_cast<std::uint8_t>(std::clamp(first.score_margin, 0, kMaxMapq))});
  for (int done = first.begin; const ChainPiece& piece : pieces) {
    append({Edit::match, static_cast<std::uint32_t>(piece.begin - std::exchange(done, piece.end))});
    for (const CigarRun run : context_.cigar(piece)) append(run);
  }
  move_gaps_left();
}

void Path::load(const Placement& placement) {
  start(placement);
  if (placement.runs == 0) append({Edit::match, static_cast<std::uint32_t>(placement.bases())});
  for (const CigarRun run : context_.cigar(placement)) append(run);
}

void Path::start(const Placement& extent) {
  extent_ = extent;
  query_.resize(extent.bases());
  target_.resize(extent.span.length());
  context_.symbols(extent.read, extent.reverse, query_, extent.begin);
  context_.reference().symbols(extent.span.begin, target_);
  runs_.clear();
}

void Path::append(CigarRun run) {
  if (run.length == 0) return;
  if (runs_.empty() || runs_.back().edit != run.edit) runs_.push_back({run.edit, 0});
  runs_.back().length += run.length;
}

/// Moves each gap as far left as it goes without changing the score. The kernels could not move a
/// gap past a pin, and the left end, which was aligned backwards, has its gaps at the right.
void Path::move_gaps_left() {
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

bool Path::advance(Point& point, int max_bases) const {
  if (point.run == runs_.size()) return false;
  const auto [edit, length] = runs_[point.run];
  if (edit != Edit::match) {
    (edit == Edit::insertion ? point.query : point.target) += static_cast<int>(length);
    point.score -= scores_.of_gap(length);
    point.errors += static_cast<int>(std::min(length, kMaxErrorsPerGap));
    ++point.run;
    return true;
  }
  const weft::sw::Symbol* const query = &query_[point.query];
  const weft::sw::Symbol* const target = &target_[point.target];
  int count = 0;
  for (max_bases = std::min(max_bases, static_cast<int>(length - point.within)); count < max_bases;
       ++count) {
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

Path::Stretch Path::whole() const {
  Stretch stretch;
  while (advance(stretch.end)) {
  }
  return stretch;
}

Placement Path::place(const Stretch& stretch, std::vector<CigarRun>& cigars) const {
  const auto& [begin, end] = stretch;
  const std::size_t first_run = cigars.size();
  cigars.insert(cigars.end(), runs_.begin() + begin.run, runs_.begin() + end.run);
  if (end.within > 0) cigars.push_back({Edit::match, end.within});
  cigars[first_run].length -= begin.within;

  Placement placement = extent_;
  placement.span = {extent_.span.begin + begin.target, extent_.span.begin + end.target};
  placement.begin = extent_.begin + begin.query;
  placement.end = extent_.begin + end.query;
  placement.adjusted_score = placement.score = static_cast<std::int32_t>(stretch.score());
  placement.first_run = static_cast<std::uint32_t>(first_run);
  placement.runs = static_cast<std::uint32_t>(cigars.size() - first_run);
  return placement;
}

}  // namespace gpualign
