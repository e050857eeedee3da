#pragma once

#include <algorithm>
#include <cstdlib>
#include <span>

#include "align/chaining/gaps.hpp"

namespace gpualign {

/// Chooses the pins of a chain: the exact matches that its alignment must pass through. It works
/// along the strand that was sequenced, so that two copies of a repeat on opposite strands get the
/// same pins, and therefore the same score.
class PinFinder {
 public:
  WEFT_PORTABLE PinFinder(PackedView reference, ScratchSpace& scratch)
      : reference_(reference), pins_(scratch) {}

  /// The chain and the pins are ordered from left to right. Pins do not overlap. They are valid
  /// until the next call.
  WEFT_PORTABLE std::span<const Anchor> find(std::span<const Anchor> chain) {
    const bool reverse = chain.front().reverse;
    const auto anchor = [&](std::size_t i) {
      return reverse ? mirrored(chain[chain.size() - 1 - i]) : chain[i];
    };
    pins_.clear();
    pins_.push_back(pin_of(anchor(0)));
    for (std::size_t i = 1; i < chain.size(); ++i) add_pin(anchor(i), i + 1 == chain.size());
    if (reverse) {
      ranges::reverse(pins_);
      for (Anchor& pin : pins_) pin = mirrored(pin);
    }
    return pins_;
  }

 private:
  /// The middle of an anchor. The ends are left out, since the best alignment may put those bases
  /// on the other side of a nearby gap.
  WEFT_PORTABLE static Anchor pin_of(const Anchor& anchor) {
    constexpr int kEdge = 8;
    const int edge = std::min(+kEdge, (anchor.length - 1) / 2);
    return {anchor.position + edge, anchor.offset + edge, anchor.length - 2 * edge, anchor.reverse};
  }

  /// The anchor with its coordinates negated, so that right becomes left.
  WEFT_PORTABLE static Anchor mirrored(Anchor anchor) {
    anchor.position = -anchor.position_end();
    anchor.offset = -anchor.offset_end();
    return anchor;
  }

  /// Whether the ten bases around a position recur within 19 bases of it.
  WEFT_PORTABLE bool recurs_nearby(Position middle) const {
    constexpr int kBases = 10;
    constexpr int kFarthest = PackedView::kWordBases - kBases;
    const Word before = reference_.word(middle - kBases / 2 - kFarthest);
    const Word after = reference_.word(middle - kBases / 2);
    bool recurs = false;
    for (int step = 0; step < kFarthest; ++step) {
      recurs |= ((before >> 2 * step ^ after) & first_bases(kBases)) == 0;
      recurs |= ((after >> 2 * (step + 1) ^ after) & first_bases(kBases)) == 0;
    }
    return recurs;
  }

  /// Short pins are kept at least kMinGap apart, so that a wrong one seldom matters. A pin in a
  /// repeat may be off by one unit, so it is taken only to keep a gap from growing very large.
  WEFT_PORTABLE void add_pin(const Anchor& anchor, bool last) {
    constexpr int kLongPin = 32;
    constexpr Position kMinGap = 24;
    constexpr Position kMinGapInARepeat = 400;
    const Anchor pin = pin_of(anchor);
    const Region gap = Region::between(pins_.back(), pin);
    const Position room = gap.shorter_side();
    const bool is_sure = last || pin.length > kLongPin || gap.cells() > kMaxGapCells / 4;
    const Position later = std::max<Position>((is_sure ? 0 : kMinGap) - room, 0);
    if (later >= pin.length) return;
    if (!is_sure && room < kMinGapInARepeat &&
        (anchor.tandem || recurs_nearby(std::abs(pin.position + later)))) {
      return;
    }
    const auto step = static_cast<int>(later);
    pins_.push_back({pin.position + step, pin.offset + step, pin.length - step, pin.reverse});
    drop_pins_between_shifts();
  }

  /// In a tandem repeat, anchors can split one long gap into several, or leave the true diagonal
  /// and come back to it. So if the last pin follows a large shift of diagonal, this drops the pins
  /// between that shift and the previous large one, provided that the two shifts are close
  /// together. They may be farther apart if they are in opposite directions.
  WEFT_PORTABLE void drop_pins_between_shifts() {
    constexpr Position kClose = 400;
    const Anchor last = pins_.back();
    const Anchor before = pins_[pins_.size() - 2];
    const Position shift = shift_between(before, last);
    if (std::abs(shift) < kLargeShift) return;
    for (std::size_t i = pins_.size() - 2; i > 0; --i) {
      if (Region::between(pins_[i - 1], last).cells() > kCheapGapCells) return;
      const Position earlier = shift_between(pins_[i - 1], pins_[i]);
      if (std::abs(earlier) < kLargeShift) continue;
      const Position cancelled =
          earlier * shift < 0 ? std::min(std::abs(earlier), std::abs(shift)) : 0;
      if (before.offset_end() - pins_[i].offset < kClose + 8 * cancelled) {
        pins_.truncate(i);
        pins_.push_back(last);
      }
      return;
    }
  }

  const PackedView reference_;
  ScratchVector<Anchor> pins_;
};

}  // namespace gpualign
