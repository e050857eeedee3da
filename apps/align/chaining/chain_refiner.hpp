#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "align/chaining/gaps.hpp"
#include "align/chaining/tandem_repeats.hpp"

namespace gpualign {

/// Improves a chain with local matches, which are found without the index. It adds them where
/// anchors lie far apart. Where a chain crosses a repeat's expansion or contraction in several long
/// gaps, it replaces the anchors with local matches that leave one gap.
class ChainRefiner {
 public:
  WEFT_PORTABLE ChainRefiner(const BatchView& batch, ReadIndex read, TandemRepeats repeats,
                             ScratchSpace& scratch)
      : local_(batch, read),
        length_(batch.length(read)),
        repeats_(repeats),
        matches_(scratch, length_ / 32),
        from_right_(scratch),
        as_chained_(scratch) {}

  /// The chain and the result are ordered from left to right. The result is valid until the next
  /// call.
  WEFT_PORTABLE std::span<const Anchor> refine(std::span<const Anchor> chain) {
    matches_.clear();
    matches_.push_back(chain.front());
    std::optional<std::size_t> before_shift;  // the match before the latest long gap
    for (std::size_t i = 1; i < chain.size(); ++i) {
      const Anchor& anchor = chain[i];
      const bool shifts = is_a_long_gap(chain[i - 1], anchor);
      if (!shifts || !before_shift || !moves_gap_back(*before_shift, anchor)) {
        if (shifts) before_shift = matches_.size() - 1;
        add_matches_between(chain[i - 1], anchor);
      }
      matches_.push_back(anchor);
    }
    return matches_;
  }

 private:
  /// The total length of the matches, less a cost for the difference that ends each one.
  WEFT_PORTABLE static Position score_of(std::span<const Anchor> matches) {
    constexpr int kDifference = 8;
    Position score = 0;
    for (const Anchor& match : matches) score += match.length - kDifference;
    return score;
  }

  /// Few seeds are followed in a repeat, so a chain may split one long gap into two: here one after
  /// the match `before_shift`, and one before `anchor`. If the bases between the two gaps match
  /// about as well on the anchor's diagonal, this replaces their matches with the matches on that
  /// diagonal, which leaves one gap, and returns true.
  WEFT_PORTABLE bool moves_gap_back(std::size_t before_shift, const Anchor& anchor) {
    constexpr Position kLongestRepeat = 1 << 16;
    constexpr Position kCostOfAGap = 128;
    const Anchor first = matches_[before_shift];
    const Region region = Region::between(first, anchor);
    if (region.shorter_side() <= 0 || region.longer_side() > kLongestRepeat) return false;
    from_right_.clear();
    from_right_.push_back(anchor);
    local_.follow(anchor, Direction::left, region, from_right_);
    if (Region::between(first, from_right_.back()).shorter_side() > LocalMatches::kFarthest)
      return false;

    // Both diagonals are scored by local matches, since the chain's anchors may be sparse.
    Anchor end = matches_.back();
    const Position overlap = std::min<Position>(Region::between(end, anchor).shorter_side(), 0);
    end = {end.position_end() + overlap, end.offset_end() + static_cast<int>(overlap), 0,
           end.reverse};
    const Region middle = Region::between(first, end);
    as_chained_.clear();
    local_.follow(end, Direction::left, middle, as_chained_);
    const Position chained = score_of(as_chained_);
    const Position noise = std::min(chained, middle.shorter_side() - chained) / 3;
    if (score_of(from_right_.span().subspan(1)) < chained - noise - kCostOfAGap) return false;
    matches_.truncate(before_shift + 1);
    append_from_right();
    return true;
  }

  /// Where anchors lie far apart, local matches between them save most of the DP cells. They could
  /// misplace a long gap, or be off by one unit of a tandem repeat. In such places they are sought
  /// only if there are very many cells, and then from the right first, which leaves the gap at the
  /// left.
  WEFT_PORTABLE void add_matches_between(const Anchor& left, const Anchor& right) {
    constexpr Position kShortestGap = 80;
    const Region gap = Region::between(left, right);
    if (gap.shorter_side() < kShortestGap) return;
    const bool is_plain =
        !is_a_long_gap(left, right) &&
        overlapping(repeats_, on_strand(gap.offsets, left.reverse, length_)).empty();
    if (!is_plain && gap.cells() <= kCheapGapCells) return;

    from_right_.clear();
    from_right_.push_back(right);
    const auto follow = [&](Direction direction, Position min_room) {
      const Region rest = Region::between(matches_.back(), from_right_.back());
      if (rest.shorter_side() < min_room) return;
      ScratchVector<Anchor>& found = direction == Direction::right ? matches_ : from_right_;
      local_.follow(found.back(), direction, rest, found);
    };
    const bool rightwards = is_plain && !left.reverse;
    follow(rightwards ? Direction::right : Direction::left, 0);
    follow(rightwards ? Direction::left : Direction::right, LocalMatches::kFarthest);
    append_from_right();
  }

  /// Appends the matches that were found from the right, without the anchor that they started from.
  WEFT_PORTABLE void append_from_right() {
    for (std::size_t i = from_right_.size() - 1; i > 0; --i) matches_.push_back(from_right_[i]);
  }

  const LocalMatches local_;
  const int length_;
  const TandemRepeats repeats_;
  ScratchVector<Anchor> matches_;
  ScratchVector<Anchor> from_right_;
  ScratchVector<Anchor> as_chained_;
};

}  // namespace gpualign
