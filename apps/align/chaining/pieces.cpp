#include "align/chaining/pieces.hpp"

#include <algorithm>
#include <utility>

#include "align/chaining/gaps.hpp"

namespace gpualign {

std::span<ChainPiece> PieceCutter::cut(ReadIndex read, const SelectedChain& chain,
                                       const TandemRepeats& repeats) {
  common_ = {.parent = read,
             .contig = context_.reference().contig_at(chain.anchors.front().position),
             .score_margin = chain.score_margin};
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
    add_inversions(chain.anchors[i - 1], chain.anchors[i], repeats);
  return pieces_;
}

/// Adds one run of pieces. Its two ends stay within the read's `offsets`.
void PieceCutter::add_pieces(std::span<const Anchor> chain, Interval offsets) {
  constexpr int kLongestEnd = 3'000;
  const std::span pins = pins_.find(chain);
  const auto add = [&](ChainPiece::Kind kind, const Region& region) {
    ChainPiece& piece = pieces_.emplace_back(common_);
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
  add(ChainPiece::Kind::left_end, {{first.offset - before, first.offset},
                                   {first.position - with_slack(before), first.position}});
  for (std::size_t i = 1; i < pins.size(); ++i)
    add(ChainPiece::Kind::gap, Region::between(pins[i - 1], pins[i]));
  const Anchor& last = pins.back();
  const auto after = std::clamp<Position>(offsets.end - last.offset_end(), 0, kLongestEnd);
  add(ChainPiece::Kind::right_end,
      {{last.offset_end(), last.offset_end() + after},
       {last.position_end(), last.position_end() + with_slack(after)}});
}

/// A short inversion may hold no seed, or only frequent ones, so it is sought directly between two
/// anchors. The search continues on each side of every match. A match within a tandem repeat is
/// skipped, since it may be off by one unit, and some repeats are their own reverse complement.
void PieceCutter::add_inversions(const Anchor& left, const Anchor& right,
                                 const TandemRepeats& repeats) {
  constexpr Position kShortestInversion = 64;
  constexpr Position kShortestRest = 24;
  constexpr Position kMargin = 500;
  const Region gap = Region::between(left, right);
  if (gap.shorter_side() < kShortestInversion || gap.longer_side() > LocalMatches::kLongestSide)
    return;
  const LocalMatches local(context_, common_.parent);
  const int length = context_.length(common_.parent);
  const bool reverse = !left.reverse;
  unsearched_.assign(1, on_strand(gap.offsets, true, length));
  while (!unsearched_.empty()) {
    const Region region{unsearched_.back(), gap.positions};
    unsearched_.pop_back();
    const std::optional<Anchor> match = local.longest_in(region, reverse);
    if (!match) continue;
    Interval found{match->offset, match->offset_end()};
    const std::span within = repeats.overlapping(on_strand(found, reverse, length));
    if (within.empty()) {
      inverted_.clear();
      local.add_continued({&*match, 1}, region, inverted_);
      found = {inverted_.front().offset, inverted_.back().offset_end()};
      add_pieces(inverted_,
                 Interval{found.begin - kMargin, found.end + kMargin}.within({0, length}));
    } else {
      found = on_strand({within.front().bases.begin, within.back().bases.end}, reverse, length);
    }
    for (const Interval rest :
         {Interval{region.offsets.begin, found.begin}, Interval{found.end, region.offsets.end}}) {
      if (rest.length() >= (within.empty() ? kShortestInversion : kShortestRest))
        unsearched_.push_back(rest);
    }
  }
}

}  // namespace gpualign
