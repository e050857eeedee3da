#include "align/long_reads/pieces.hpp"

#include <algorithm>
#include <utility>

#include "align/long_reads/gaps.hpp"

namespace gpualign {

std::span<Piece> PieceCutter::cut(ReadIndex read, const SelectedChain& chain,
                                  const TandemRepeats& repeats) {
  common_ = {.parent = read,
             .contig = context_.reference().contig_at(chain.anchors.front().position),
             .lead = chain.lead};
  const std::span matches = refiner_.refine(read, chain.anchors, repeats);
  pieces_.clear();
  Position begin = chain.offsets.begin;
  for (std::size_t first = 0, i = 1; i <= matches.size(); ++i) {
    const bool last = i == matches.size();
    if (!last && is_worth_aligning(Region::between(matches[i - 1], matches[i]))) continue;
    add_pieces(matches.first(i).subspan(std::exchange(first, i)),
               {begin, last ? chain.offsets.end : matches[i].offset});
    begin = matches[i - 1].offset_end();
  }
  for (std::size_t i = 1; i < chain.anchors.size(); ++i)
    add_inversion(chain.anchors[i - 1], chain.anchors[i], repeats);
  return pieces_;
}

/// The two ends stay within `offsets`.
void PieceCutter::add_pieces(std::span<const Anchor> chain, Interval offsets) {
  const std::span pins = pins_.find(chain);
  constexpr int kLongestEnd = 3'000;
  const auto add = [&](Piece::Kind kind, const Region& region) {
    Piece& piece = pieces_.emplace_back(common_);
    piece.span = region.positions.within(context_.reference().spans()[piece.contig]);
    piece.begin = static_cast<int>(region.offsets.begin);
    piece.end = static_cast<int>(region.offsets.end);
    piece.kind = kind;
    piece.reverse = pins.front().reverse;
  };
  const auto with_slack = [](Position bases) {
    return bases + std::min<Position>(bases, kEndBand);
  };

  const Anchor& first = pins.front();
  const auto before = std::clamp<Position>(first.offset - offsets.begin, 0, kLongestEnd);
  add(Piece::Kind::left_end, {{first.offset - before, first.offset},
                              {first.position - with_slack(before), first.position}});
  for (std::size_t i = 1; i < pins.size(); ++i)
    add(Piece::Kind::gap, Region::between(pins[i - 1], pins[i]));
  const Anchor& last = pins.back();
  const auto after = std::clamp<Position>(offsets.end - last.offset_end(), 0, kLongestEnd);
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
  if (!match ||
      !repeats.overlapping(on_strand({match->offset, match->offset_end()}, match->reverse, length))
           .empty())
    return;
  const Interval near{gap.offsets.begin - kMargin, gap.offsets.end + kMargin};
  add_pieces({&*match, 1}, on_strand(near.within({0, length}), true, length));
}

}  // namespace gpualign
