#include "align/long_reads/pieces.hpp"

#include <algorithm>
#include <cstdlib>
#include <ranges>

namespace gpualign {
namespace {

/// The most cells between two pins, which bounds the memory for aligning them.
constexpr std::int64_t kMostGapCells = std::int64_t{1} << 25;

constexpr int kAnchorEdge = 8;  ///< the ends of an anchor may belong across a nearby gap
constexpr int kLeastGap = 64;   ///< pins lie this far apart, so that a poor one seldom matters
constexpr int kLongestEnd = 3'000;

Anchor pin_of(const Anchor& anchor) {
  const int edge = std::min(kAnchorEdge, (anchor.length - 1) / 2);
  return {anchor.position + edge, anchor.offset + edge, anchor.length - 2 * edge, anchor.reverse};
}

Position shift_between(const Anchor& left, const Anchor& right) {
  return right.diagonal() - left.diagonal();
}

}  // namespace

std::span<Piece> PieceCutter::cut(ReadIndex read, const SelectedChain& chain,
                                  const TandemRepeats& repeats) {
  common_ = {.parent = read,
             .contig = context_.reference().contig_at(chain.anchors.front().position),
             .lead = chain.lead};
  find_pins(chain.anchors);
  pieces_.clear();
  Position begin = chain.offsets.begin;
  for (std::size_t first = 0, i = 1; i <= pins_.size(); ++i) {
    const bool last = i == pins_.size();
    if (!last && Region::between(pins_[i - 1], pins_[i]).cells() <= kMostGapCells) continue;
    add_pieces(std::span(pins_).first(i).subspan(std::exchange(first, i)),
               {begin, last ? chain.offsets.end : pins_[i].offset});
    begin = pins_[i - 1].offset_end();
  }
  for (std::size_t i = 1; i < chain.anchors.size(); ++i)
    add_inversion(chain.anchors[i - 1], chain.anchors[i], repeats);
  return pieces_;
}

/// A large gap between two anchors may be a repeat whose seeds are too frequent. It is narrowed from
/// the right first, so that a change in the repeat's length lies at its left.
void PieceCutter::find_pins(std::span<const Anchor> anchors) {
  const LocalMatches matches(context_, common_.parent);
  pins_.assign(1, pin_of(anchors.front()));
  for (std::size_t i = 1; i < anchors.size(); ++i) {
    const Anchor& left = anchors[i - 1];
    const Region gap = Region::between(left, anchors[i]);
    if (gap.shorter_side() > 0 && gap.cells() > kMostGapCells / 8) {
      from_right_.assign(1, anchors[i]);
      matches.follow(anchors[i], Direction::left, gap, from_right_);
      from_left_.clear();
      matches.follow(left, Direction::right, Region::between(left, from_right_.back()), from_left_);
      for (const Anchor& match : from_left_) add_pin(match, false);
      for (const Anchor& match : from_right_ | std::views::drop(1) | std::views::reverse)
        add_pin(match, false);
    }
    add_pin(anchors[i], i + 1 == anchors.size());
  }
}

/// A pin that comes too soon starts later, if it is long enough.
void PieceCutter::add_pin(const Anchor& anchor, bool last) {
  const Anchor pin = pin_of(anchor);
  const Position wanted = last || pin.length > kLeastGap ? 0 : kLeastGap;
  const Position later = std::max<Position>(wanted - Region::between(pins_.back(), pin).shorter_side(), 0);
  if (later >= pin.length) return;
  const auto step = static_cast<int>(later);
  pins_.push_back({pin.position + step, pin.offset + step, pin.length - step, pin.reverse});
  drop_doubtful_pins();
}

/// In a tandem repeat, anchors can scatter one long gap into several, or leave the true diagonal and
/// come back to it. If the last pin follows a large shift of diagonal, the pins since an earlier
/// such shift are therefore dropped: if that is close, or is in the other direction and not far.
void PieceCutter::drop_doubtful_pins() {
  constexpr Position kLarge = 16;
  constexpr Position kClose = 400;
  const Anchor last = pins_.back();
  const Anchor before = pins_[pins_.size() - 2];
  const Position shift = shift_between(before, last);
  if (std::abs(shift) < kLarge) return;
  for (std::size_t i = pins_.size() - 2; i > 0; --i) {
    const std::int64_t cells = Region::between(pins_[i - 1], last).cells();
    if (cells > kMostGapCells) return;
    const Position earlier = shift_between(pins_[i - 1], pins_[i]);
    if (std::abs(earlier) < kLarge) continue;
    const Position cancelled = earlier * shift < 0 ? std::min(std::abs(earlier), std::abs(shift)) : 0;
    if (before.offset_end() - pins_[i].offset < kClose + 8 * cancelled) {
      pins_.resize(i);
      pins_.push_back(last);
    }
    return;
  }
}

/// The two ends stay within `offsets`.
void PieceCutter::add_pieces(std::span<const Anchor> pins, Interval offsets) {
  const auto add = [&](Piece::Kind kind, const Region& region) {
    Piece& piece = pieces_.emplace_back(common_);
    piece.span = region.positions.within(context_.reference().spans()[piece.contig]);
    piece.begin = static_cast<int>(region.offsets.begin);
    piece.end = static_cast<int>(region.offsets.end);
    piece.kind = kind;
    piece.reverse = pins.front().reverse;
  };
  const auto with_slack = [](Position bases) { return bases + std::min<Position>(bases, kEndBand); };

  const Anchor& first = pins.front();
  const auto before = std::min<Position>(first.offset - offsets.begin, kLongestEnd);
  add(Piece::Kind::left_end,
      {{first.offset - before, first.offset}, {first.position - with_slack(before), first.position}});
  for (std::size_t i = 1; i < pins.size(); ++i)
    add(Piece::Kind::gap, Region::between(pins[i - 1], pins[i]));
  const Anchor& last = pins.back();
  const auto after = std::min<Position>(offsets.end - last.offset_end(), kLongestEnd);
  add(Piece::Kind::right_end, {{last.offset_end(), last.offset_end() + after},
                               {last.position_end(), last.position_end() + with_slack(after)}});
}

/// A short inversion may hold no seed, or only frequent ones, so it is sought between the anchors.
void PieceCutter::add_inversion(const Anchor& left, const Anchor& right,
                                const TandemRepeats& repeats) {
  constexpr Position kShortestInversion = 64;
  constexpr Position kMargin = 500;
  const Region gap = Region::between(left, right);
  if (gap.shorter_side() < kShortestInversion || gap.longer_side() > LocalMatches::kLongestInverted)
    return;
  const int length = context_.length(common_.parent);
  const std::optional<Anchor> match =
      LocalMatches(context_, common_.parent).inverted_in(gap, left.reverse);
  // Some repeats, such as that of AT, are their own reverse complement.
  if (!match || !repeats.overlapping(on_strand({match->offset, match->offset_end()}, match->reverse, length)).empty())
    return;
  const Anchor pin = pin_of(*match);
  const Interval near{gap.offsets.begin - kMargin, gap.offsets.end + kMargin};
  add_pieces({&pin, 1}, on_strand(near.within({0, length}), true, length));
}

}  // namespace gpualign
