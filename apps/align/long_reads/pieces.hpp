// A chain is aligned in pieces, so that those of many reads can share vectors:
//
//     left end      gap           gap            right end
//   ...........=.........=====..........=.................
//              pin       pin            pin
//
// A pin is the middle of an anchor, and is taken to match.
#pragma once

#include <vector>

#include "align/long_reads/chainer.hpp"

namespace gpualign {

/// An end is extended within so many diagonals of its pin.
inline constexpr int kEndBand = 96;

/// Replaces `pieces` with a chain's, from left to right. They have no ordinals yet.
void cut_into_pieces(const Context& context, ReadIndex read, const Chain& chain,
                     std::vector<Piece>& pieces);

}  // namespace gpualign
