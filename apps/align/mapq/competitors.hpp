#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "align/batch/batch_view.hpp"

namespace gpualign {

/// Finds which placements of one read compete for the same bases, without comparing all pairs. A
/// query that is a whole chromosome may have tens of thousands of placements.
class Competitors {
 public:
  WEFT_PORTABLE Competitors(std::span<const Placement> placements, int read_length,
                            ScratchSpace& scratch)
      : placements_(placements),
        read_length_(read_length),
        by_start_(scratch.allocate<Entry>(placements.size())),
        found_(scratch) {
    for (std::size_t i = 0; i < placements.size(); ++i)
      by_start_[i] = {sequenced_bases(placements[i], read_length), i, 0};
    ranges::sort(by_start_, {}, &Entry::bases);
    for (Position reach = 0; Entry& entry : by_start_)
      entry.reach = reach = std::max(reach, entry.bases.end);
  }

  /// The indices of the placements that compete with this one, in ascending order. The span is
  /// valid until the next call.
  WEFT_PORTABLE std::span<const std::size_t> of(std::size_t placement) {
    const Placement& own = placements_[placement];
    const Interval bases = sequenced_bases(own, read_length_);
    found_.clear();
    for (auto other = ranges::upper_bound(by_start_, bases.begin, {}, &Entry::reach);
         other != by_start_.end() && other->bases.begin < bases.end; ++other) {
      if (other->placement != placement &&
          compete(own, placements_[other->placement], read_length_))
        found_.push_back(other->placement);
    }
    ranges::sort(found_);
    return found_;
  }

 private:
  struct Entry {
    Interval bases;
    std::size_t placement;
    Position reach;  ///< the maximum `bases.end` of this entry and all before it
  };

  std::span<const Placement> placements_;
  int read_length_;
  std::span<Entry> by_start_;
  ScratchVector<std::size_t> found_;
};

}  // namespace gpualign
