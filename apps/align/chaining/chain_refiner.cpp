#include "align/chaining/chain_refiner.hpp"

#include <algorithm>
#include <optional>

#include "align/chaining/gaps.hpp"

namespace gpualign {
namespace {

/// The total length of the matches, less a cost for the difference that ends each one.
Position score_of(std::span<const Anchor> matches) {
  constexpr int kDifference = 8;
  Position score = 0;
  for (const Anchor& match : matches) score += match.length - kDifference;
  return score;
}

}  // namespace

std::span<const Anchor> ChainRefiner::refine(ReadIndex read, std::span<const Anchor> chain,
                                             const TandemRepeats& repeats) {
  matches_.assign(1, chain.front());
  std::optional<std::size_t> before_shift;  // the match before the latest long gap
  for (std::size_t i = 1; i < chain.size(); ++i) {
    const Anchor& anchor = chain[i];
    const bool shifts = is_a_long_gap(chain[i - 1], anchor);
    if (!shifts || !before_shift || !moves_gap_back(read, *before_shift, anchor)) {
      if (shifts) before_shift = matches_.size() - 1;
      add_matches_between(read, chain[i - 1], anchor, repeats);
    }
    matches_.push_back(anchor);
  }
  return matches_;
}

/// Few seeds are followed in a repeat, so a chain may split one long gap into two: here one after
/// the match `before_shift`, and one before `anchor`. If the bases between the two gaps match about
/// as well on the anchor's diagonal, this replaces their matches with the matches on that diagonal,
/// which leaves one gap, and returns true.
bool ChainRefiner::moves_gap_back(ReadIndex read, std::size_t before_shift, const Anchor& anchor) {
  constexpr Position kLongestRepeat = 1 << 16;
  constexpr Position kCostOfAGap = 128;
  const Anchor first = matches_[before_shift];
  const Region region = Region::between(first, anchor);
  if (region.shorter_side() <= 0 || region.longer_side() > kLongestRepeat) return false;
  const LocalMatches local(context_, read);
  from_right_.assign(1, anchor);
  local.follow(anchor, Direction::left, region, from_right_);
  if (Region::between(first, from_right_.back()).shorter_side() > LocalMatches::kFarthest)
    return false;

  // Both diagonals are scored by local matches, since the chain's anchors may be sparse.
  Anchor end = matches_.back();
  const Position overlap = std::min<Position>(Region::between(end, anchor).shorter_side(), 0);
  end = {end.position_end() + overlap, end.offset_end() + static_cast<int>(overlap), 0,
         end.reverse};
  const Region middle = Region::between(first, end);
  as_chained_.clear();
  local.follow(end, Direction::left, middle, as_chained_);
  const Position chained = score_of(as_chained_);
  const Position noise = std::min(chained, middle.shorter_side() - chained) / 3;
  if (score_of(std::span(from_right_).subspan(1)) < chained - noise - kCostOfAGap) return false;
  matches_.resize(before_shift + 1);
  matches_.insert(matches_.end(), from_right_.rbegin(), from_right_.rend() - 1);
  return true;
}

/// Where anchors lie far apart, local matches between them save most of the DP cells. They could
/// misplace a long gap, or be off by one unit of a tandem repeat. In such places they are sought
/// only if there are very many cells, and then from the right first, which leaves the gap at the
/// left.
void ChainRefiner::add_matches_between(ReadIndex read, const Anchor& left, const Anchor& right,
                                       const TandemRepeats& repeats) {
  constexpr Position kShortestGap = 80;
  const Region gap = Region::between(left, right);
  if (gap.shorter_side() < kShortestGap) return;
  const bool is_plain =
      !is_a_long_gap(left, right) &&
      repeats.overlapping(on_strand(gap.offsets, left.reverse, context_.length(read))).empty();
  if (!is_plain && gap.cells() <= kCheapGapCells) return;

  const LocalMatches local(context_, read);
  from_right_.assign(1, right);
  const auto follow = [&](Direction direction, Position min_room) {
    const Region rest = Region::between(matches_.back(), from_right_.back());
    if (rest.shorter_side() < min_room) return;
    std::vector<Anchor>& found = direction == Direction::right ? matches_ : from_right_;
    local.follow(found.back(), direction, rest, found);
  };
  const bool rightwards = is_plain && !left.reverse;
  follow(rightwards ? Direction::right : Direction::left, 0);
  follow(rightwards ? Direction::left : Direction::right, LocalMatches::kFarthest);
  matches_.insert(matches_.end(), from_right_.rbegin(), from_right_.rend() - 1);
}

}  // namespace gpualign
