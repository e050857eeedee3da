#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include "align/chaining/confidence.hpp"
#include "align/chaining/inversions.hpp"
#include "align/chaining/path_cutter.hpp"

namespace gpualign {

/// Joins the aligned chain pieces of one read into placements, and appends their CIGARs to
/// `cigars`.
class Stitcher {
 public:
  /// `qualities` are the read's, and may be empty.
  WEFT_PORTABLE Stitcher(const BatchView& batch, std::span<const char> qualities,
                         weft::ArenaView<CigarRun> cigars, ScratchSpace& scratch)
      : batch_(batch),
        qualities_(qualities),
        cigars_(cigars),
        scratch_(scratch),
        path_(batch, scratch),
        cutter_(batch.options, scratch),
        placements_(scratch),
        errors_(scratch) {}

  /// `pieces` is a series of runs, each in order from a left end to a right end.
  WEFT_PORTABLE std::span<const Placement> stitch(std::span<const ChainPiece> pieces) {
    for (auto first = pieces.begin(); first != pieces.end();) {
      const auto end =
          ranges::find(first, pieces.end(), ChainPiece::Kind::right_end, &ChainPiece::kind) + 1;
      const std::span run(std::exchange(first, end), end);
      path_.join(run);
      add_parts({}, path_.extent().bases(), is_accurate(run));
    }
    if (placements_.empty()) return {};

    InversionFinder finder(batch_.length(pieces.front().parent), scratch_);
    const std::span inversions = finder.overlapping(placements_);
    for (auto first = inversions.begin(); first != inversions.end();) {
      const auto end = ranges::upper_bound(inversions, first->flank, {}, &Inversion::flank);
      cut_out({std::exchange(first, end), end});
    }
    limit_mapq_by_error_rate(batch_, qualities_, placements_, errors_, scratch_);
    placements_.erase_if([](const Placement& placement) { return placement.bases() == 0; });
    finder.share_adjusted_score(placements_);
    return placements_;
  }

 private:
  /// Whether the read has few errors. It does if at least half of the path's bases lie in pins.
  /// Otherwise, a path that spans the read shows that the read is noisy, and for a shorter path the
  /// expected error rate decides.
  WEFT_PORTABLE bool is_accurate(std::span<const ChainPiece> pieces) const {
    const Placement& extent = path_.extent();
    int unpinned = 0;
    for (const ChainPiece& piece : pieces) unpinned += piece.end - piece.begin;
    if (unpinned <= extent.bases() / 2) return true;
    return !span_the_read(batch_, extent.read, extent.bases()) &&
           expected_errors(batch_, qualities_, extent) < kAccurate;
  }

  WEFT_GPU_NOINLINE WEFT_PORTABLE void add_parts(Path::Point from, int end, bool accurate) {
    constexpr int kErrorsByChance = 4;  // errors that a short part may have beyond its read's rate
    for (const Path::Stretch& part : cutter_.cut(path_, from, end, accurate)) {
      Placement placement = path_.place(part, cigars_);
      placement.adjusted_score = adjusted_score_of(batch_, placement);
      placements_.push_back(placement);
      errors_.push_back(part.error_rate(kErrorsByChance));
    }
  }

  /// Cuts out of a flank each inversion that aligns better than the flank does over the same bases,
  /// and replaces the flank with the remaining parts. All of `inversions` have the same flank. The
  /// parts then overlap neither in the read nor in the reference.
  WEFT_PORTABLE void cut_out(std::span<const Inversion> inversions) {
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
      if (!replaced || 2 * (inverted.score - replaced->score()) < batch_.options.min_long_score)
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

  const BatchView& batch_;
  const std::span<const char> qualities_;
  const weft::ArenaView<CigarRun> cigars_;
  ScratchSpace& scratch_;
  Path path_;
  PathCutter cutter_;
  ScratchVector<Placement> placements_;
  ScratchVector<ErrorRate> errors_;  ///< the error rate of each of `placements_`
};

}  // namespace gpualign
