#include "align/chaining/stitcher.hpp"

#include <algorithm>
#include <utility>

#include "align/chaining/confidence.hpp"

namespace gpualign {

std::span<const Placement> Stitcher::stitch(std::span<const ChainPiece> pieces) {
  placements_.clear();
  errors_.clear();
  for (auto first = pieces.begin(); first != pieces.end();) {
    const auto end =
        std::ranges::find(first, pieces.end(), ChainPiece::Kind::right_end, &ChainPiece::kind) + 1;
    const std::span run(std::exchange(first, end), end);
    path_.join(run);
    add_parts({}, path_.extent().bases(), is_accurate(run));
  }
  if (placements_.empty()) return {};

  const int length = context_.length(pieces.front().parent);
  const std::span inversions = inversions_.overlapping(placements_, length);
  for (auto first = inversions.begin(); first != inversions.end();) {
    const auto end = std::ranges::upper_bound(inversions, first->flank, {}, &Inversion::flank);
    cut_out({std::exchange(first, end), end});
  }
  limit_mapq_by_error_rate(context_, placements_, errors_);
  std::erase_if(placements_, [](const Placement& placement) { return placement.bases() == 0; });
  inversions_.share_adjusted_score(placements_, length);
  return placements_;
}

/// Whether the read has few errors. It does if at least half of the path's bases lie in pins.
/// Otherwise, a path that spans the read shows that the read is noisy, and for a shorter path the
/// expected error rate decides.
bool Stitcher::is_accurate(std::span<const ChainPiece> pieces) const {
  const Placement& extent = path_.extent();
  int unpinned = 0;
  for (const ChainPiece& piece : pieces) unpinned += piece.end - piece.begin;
  if (unpinned <= extent.bases() / 2) return true;
  return !span_the_read(context_, extent.read, extent.bases()) &&
         expected_errors(context_, extent) < kAccurate;
}

void Stitcher::add_parts(Path::Point from, int end, bool accurate) {
  constexpr int kErrorsByChance = 4;  // errors that a short part may have beyond its read's rate
  for (const Path::Stretch& part : cutter_.cut(path_, from, end, accurate)) {
    Placement placement = path_.place(part, context_.cigars);
    placement.adjusted_score = adjusted_score_of(context_, placement);
    placements_.push_back(placement);
    errors_.push_back(part.error_rate(kErrorsByChance));
  }
}

/// Cuts out of a flank each inversion that aligns better than the flank does over the same bases,
/// and replaces the flank with the remaining parts. All of `inversions` have the same flank. The
/// parts then overlap neither in the read nor in the reference.
void Stitcher::cut_out(std::span<const Inversion> inversions) {
  const std::size_t flank = inversions.front().flank;
  const std::size_t first_part = placements_.size();
  path_.load(placements_[flank]);
  bool is_cut = false;
  Path::Point rest;
  Path::Point searched;
  for (const Inversion& inversion : inversions) {
    const Placement& inverted = placements_[inversion.inverted];
    if (inverted.bases() == 0) continue;
    const std::optional<Path::Stretch> replaced = stretch_under(inversion, path_, searched);
    if (!replaced || 2 * (inverted.score - replaced->score()) < context_.options.min_long_score)
      continue;
    add_parts(rest, replaced->begin.query, false);
    rest = searched = replaced->end;
    is_cut = true;
    // The flank shows where the inverted bases lie, even if they are a repeat.
    std::uint8_t& max_mapq = placements_[inversion.inverted].max_mapq;
    max_mapq = std::max(max_mapq, placements_[flank].max_mapq);
  }
  if (!is_cut) return;
  add_parts(rest, path_.extent().bases(), false);
  if (placements_.size() == first_part) return;       // nothing is left, so the two compete
  placements_[flank].end = placements_[flank].begin;  // an empty placement is removed later
  placements_[flank].score = 0;
}

}  // namespace gpualign
