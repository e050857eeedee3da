#include "align/long_reads/pieces.hpp"

#include <algorithm>
#include <cstdlib>

namespace gpualign {
namespace {

constexpr int kAnchorEdge = 8;  ///< the ends of an anchor may belong across a nearby gap
constexpr int kLeastGap = 64;   ///< pins lie this far apart, so that a poor one seldom matters
constexpr int kLongestEnd = 3'000;

Anchor pin_of(const Anchor& anchor) {
  const int edge = std::min(kAnchorEdge, (anchor.length - 1) / 2);
  return {anchor.position + edge, anchor.offset + edge, anchor.length - 2 * edge, anchor.reverse};
}

/// In a tandem repeat, anchors can scatter one long gap into several. The pins between two large
/// shifts that lie close together are therefore dropped.
void join_large_shifts(std::vector<Piece>& pieces) {
  constexpr int kLarge = 24;
  constexpr int kClose = 400;
  const auto is_large = [](const Piece& gap) {
    return std::abs(gap.span.length() - (gap.end - gap.begin)) >= kLarge;
  };
  const Piece last = pieces.back();
  if (!is_large(last)) return;
  for (std::size_t i = pieces.size() - 2; i > 0 && last.begin - pieces[i].end < kClose; --i) {
    Piece& gap = pieces[i];
    if ((last.end - gap.begin) * (last.span.end - gap.span.begin) > kMostGapCells / 8) return;
    if (!is_large(gap)) continue;
    gap.end = last.end;
    gap.span.end = last.span.end;
    pieces.resize(i + 1);
    return;
  }
}

}  // namespace

void cut_into_pieces(const Context& context, ReadIndex read, const Chain& chain,
                     std::vector<Piece>& pieces) {
  Anchor pin = pin_of(chain.anchors.front());
  const ContigIndex contig = context.reference().contig_at(pin.position);
  const auto add = [&](Piece::Kind kind, int begin, int end, Interval span) {
    pieces.push_back({.parent = read,
                      .span = span.within(context.reference().spans()[contig]),
                      .contig = contig,
                      .begin = begin,
                      .end = end,
                      .lead = chain.lead,
                      .kind = kind,
                      .reverse = pin.reverse});
  };
  const auto with_slack = [](int bases) { return bases + std::min(bases, kEndBand); };

  pieces.clear();
  const int before = std::min(pin.offset, kLongestEnd);
  add(Piece::Kind::left_end, pin.offset - before, pin.offset,
      {pin.position - with_slack(before), pin.position});
  for (const Anchor& anchor : chain.anchors.subspan(1)) {
    Anchor next = pin_of(anchor);
    const auto room = static_cast<int>(
        std::min<Position>(next.offset - pin.offset_end(), next.position - pin.position_end()));
    const bool last = &anchor == &chain.anchors.back();
    // A pin that comes too soon starts later, if it is long enough.
    const int later = std::max(0, (last || next.length > kLeastGap ? 0 : kLeastGap) - room);
    if (later >= next.length) continue;
    next = {next.position + later, next.offset + later, next.length - later, next.reverse};
    add(Piece::Kind::gap, pin.offset_end(), next.offset, {pin.position_end(), next.position});
    join_large_shifts(pieces);
    pin = next;
  }
  const int after = std::min(context.length(read) - pin.offset_end(), kLongestEnd);
  add(Piece::Kind::right_end, pin.offset_end(), pin.offset_end() + after,
      {pin.position_end(), pin.position_end() + with_slack(after)});
}

}  // namespace gpualign
