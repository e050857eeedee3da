#include "align/mapq/competitors.hpp"

#include <algorithm>

namespace gpualign {

void Competitors::assign(std::span<const Placement> placements, int read_length) {
  placements_ = placements;
  read_length_ = read_length;
  by_start_.clear();
  for (std::size_t i = 0; i < placements.size(); ++i)
    by_start_.push_back({sequenced_bases(placements[i], read_length), i, 0});
  std::ranges::sort(by_start_, {}, &Entry::bases);
  for (Position reach = 0; Entry& entry : by_start_)
    entry.reach = reach = std::max(reach, entry.bases.end);
}

std::span<const std::size_t> Competitors::of(std::size_t placement) {
  const Placement& own = placements_[placement];
  const Interval bases = sequenced_bases(own, read_length_);
  found_.clear();
  for (auto other = std::ranges::upper_bound(by_start_, bases.begin, {}, &Entry::reach);
       other != by_start_.end() && other->bases.begin < bases.end; ++other) {
    if (other->placement != placement && compete(own, placements_[other->placement], read_length_))
      found_.push_back(other->placement);
  }
  std::ranges::sort(found_);
  return found_;
}

}  // namespace gpualign
