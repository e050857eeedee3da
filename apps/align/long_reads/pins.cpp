#include "align/long_reads/pins.hpp"

#include <algorithm>
#include <cstdlib>

namespace gpualign {
namespace {

/// A shift of diagonal that sequencing errors seldom cause.
constexpr Position kLargeShift = 16;

Position shift_between(const Anchor& left, const Anchor& right) {
  return right.diagonal() - left.diagonal();
}

/// Negates the coordinates of anchors and reverses their order, so that right becomes left.
void mirror(std::span<Anchor> anchors) {
  std::ranges::reverse(anchors);
  for (Anchor& anchor : anchors) {
    anchor.position = -anchor.position_end();
    anchor.offset = -anchor.offset_end();
  }
}

/// Whether the ten bases around a position recur within 19 bases of it.
bool recurs_nearby(const Reference& reference, Position middle) {
  constexpr int kBases = 10;
  constexpr int kFarthest = PackedBases::kWordBases - kBases;
  const Word before = reference.bases().word(middle - kBases / 2 - kFarthest);
  const Word after = reference.bases().word(middle - kBases / 2);
  bool recurs = false;
  for (int step = 0; step < kFarthest; ++step) {
    recurs |= ((before >> 2 * step ^ after) & first_bases(kBases)) == 0;
    recurs |= ((after >> 2 * (step + 1) ^ after) & first_bases(kBases)) == 0;
  }
  return recurs;
}

}  // namespace

Anchor pin_of(const Anchor& anchor) {
  constexpr int kEdge = 8;
  const int edge = std::min(kEdge, (anchor.length - 1) / 2);
  return {anchor.position + edge, anchor.offset + edge, anchor.length - 2 * edge, anchor.reverse};
}

std::span<const Anchor> PinFinder::find(ReadIndex read, std::span<const Anchor> chain,
                                        const TandemRepeats& repeats) {
  matches_.assign(1, chain.front());
  for (std::size_t i = 1; i < chain.size(); ++i) {
    add_matches_between(read, chain[i - 1], chain[i], repeats);
    matches_.push_back(chain[i]);
  }
  if (chain.front().reverse) mirror(matches_);
  pins_.assign(1, pin_of(matches_.front()));
  for (std::size_t i = 1; i < matches_.size(); ++i) add_pin(matches_[i], i + 1 == matches_.size());
  if (chain.front().reverse) mirror(pins_);
  return pins_;
}

/// Where anchors lie far apart, local matches save most of the cells. They could misplace a long
/// gap or slip by a repeat's unit, so in such places they are sought only if the cells are very
/// many, and then from the right first, which leaves the gap at the left.
void PinFinder::add_matches_between(ReadIndex read, const Anchor& left, const Anchor& right,
                                    const TandemRepeats& repeats) {
  constexpr Position kShortestGap = 80;
  const Region gap = Region::between(left, right);
  if (gap.shorter_side() < kShortestGap) return;
  const bool is_plain =
      std::abs(shift_between(left, right)) < kLargeShift + gap.shorter_side() / 16 &&
      repeats.overlapping(on_strand(gap.offsets, left.reverse, context_.length(read))).empty();
  if (!is_plain && gap.cells() <= kMostGapCells / 16) return;

  const LocalMatches local(context_, read);
  from_right_.assign(1, right);
  const auto follow = [&](Direction direction, Position least_room) {
    const Region rest = Region::between(matches_.back(), from_right_.back());
    if (rest.shorter_side() < least_room) return;
    std::vector<Anchor>& found = direction == Direction::right ? matches_ : from_right_;
    local.follow(found.back(), direction, rest, found);
  };
  const bool rightwards = is_plain && !left.reverse;
  follow(rightwards ? Direction::right : Direction::left, 0);
  follow(rightwards ? Direction::left : Direction::right, LocalMatches::kFarthest);
  matches_.insert(matches_.end(), from_right_.rbegin(), from_right_.rend() - 1);
}

/// Short pins lie some way apart, so that a poor one seldom matters. One in a repeat may have
/// slipped by a unit, so it is taken only to keep a gap from growing very large.
void PinFinder::add_pin(const Anchor& anchor, bool last) {
  constexpr int kLongPin = 32;
  constexpr Position kLeastGap = 24;
  constexpr Position kLeastGapInARepeat = 400;
  const Anchor pin = pin_of(anchor);
  const Position room = Region::between(pins_.back(), pin).shorter_side();
  const bool is_sure = last || pin.length > kLongPin;
  const Position later = std::max<Position>((is_sure ? 0 : kLeastGap) - room, 0);
  if (later >= pin.length) return;
  if (!is_sure && room < kLeastGapInARepeat &&
      (anchor.tandem || recurs_nearby(context_.reference(), std::abs(pin.position + later)))) {
    return;
  }
  const auto step = static_cast<int>(later);
  pins_.push_back({pin.position + step, pin.offset + step, pin.length - step, pin.reverse});
  drop_doubtful_pins();
}

/// In a tandem repeat, anchors can scatter one long gap into several, or leave the true diagonal
/// and come back to it. If the last pin follows a large shift of diagonal, the pins since an
/// earlier such shift are therefore dropped: if that is close, or is in the other direction and not
/// far.
void PinFinder::drop_doubtful_pins() {
  constexpr Position kClose = 400;
  const Anchor last = pins_.back();
  const Anchor before = pins_[pins_.size() - 2];
  const Position shift = shift_between(before, last);
  if (std::abs(shift) < kLargeShift) return;
  for (std::size_t i = pins_.size() - 2; i > 0; --i) {
    const std::int64_t cells = Region::between(pins_[i - 1], last).cells();
    if (cells > kMostGapCells) return;
    const Position earlier = shift_between(pins_[i - 1], pins_[i]);
    if (std::abs(earlier) < kLargeShift) continue;
    const Position cancelled =
        earlier * shift < 0 ? std::min(std::abs(earlier), std::abs(shift)) : 0;
    if (before.offset_end() - pins_[i].offset < kClose + 8 * cancelled) {
      pins_.resize(i);
      pins_.push_back(last);
    }
    return;
  }
}

}  // namespace gpualign
