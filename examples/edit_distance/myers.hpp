// Myers' bit-vector edit distance (1999). Two words hold a column of the DP matrix: `up` and `down`
// mark the cells that are one more, and one less, than the cell above.
#pragma once

#include <weft/lanes.hpp>

#include "pairs.hpp"

namespace edit_distance {

struct Myers : weft::LaneKernel<Pair, std::uint32_t> {
  static constexpr auto generate = similar_pairs;
  static constexpr auto check = check_length;

  template <class L> struct State {
    weft::InLanes<L, std::span<const char>> text;
    L::U64 rows, up = -1, down = 0;
    std::array<typename L::U64, 3> planes;  // bits 1 to 3 of the pattern's letters
    L::U32 column = 0;
  };
  template <class L> constexpr State<L> start(auto pair) const {
    const auto [pattern, text] = pair;
    State<L> s{text, (1 << convert<std::uint64_t>(pattern.size())) - 1};
    for (int row = 0; row < 64; row += 8) {
      auto eight = pattern.eight_from(row);
      for (auto& plane : s.planes) {  // the product moves the low bit of each byte to the top byte
        plane |= ((eight >>= 1) & 0x0101010101010101) * 0x0102040810204080 >> 56 << row;
      }
    }
    return s;
  }
  template <class L> static constexpr void advance(State<L>& s, auto letters, int i, auto in_text) {
    const auto all = [&](int bit) { return select((letters & 2UL << bit) == 0, 0UL, ~0UL); };
    const auto differs = [&](int bit) { return s.planes[bit] ^ all(8 * i + bit); };
    const auto reached = ~(differs(0) | differs(1) | differs(2)) | s.down;
    const auto same = (((reached & s.up) + s.up) ^ s.up) | reached;  // as the cell on its diagonal
    const auto gains = (s.down | ~(same | s.up)) << 1 | 1;           // over the cell to its left
    s.up = select(in_text, (s.up & same) << 1 | ~(same | gains), s.up);
    s.down = select(in_text, gains & same, s.down);
  }
  template <class L> constexpr auto step(State<L>& s) const {
    advance(s, convert<std::uint64_t>(s.text[s.column]), 0, s.column < s.text.size());
    return ++s.column >= s.text.size();
  }
  template <class L> constexpr auto finish(const State<L>& s) const {
    const auto rise = popcount(s.up & s.rows) - popcount(s.down & s.rows);
    return s.text.size() + convert<std::uint32_t>(rise);
  }
};

}  // namespace edit_distance
