// The same distance as myers.hpp gives, from several letters of the text in each step.
#pragma once

#include "myers.hpp"

namespace edit_distance {

struct MyersUnrolled : Myers {
  static constexpr weft::Parameter kUnroll{"unroll", {8, 4, 2}};
  constexpr void parameters(auto visit) { visit(kUnroll); }

  template <class L> constexpr auto step(State<L>& s) const {
    const auto eight = s.text.eight_from(s.column);
    const auto left = convert<std::int64_t>(s.text.size() - s.column);
    for (int i = 0; i < L::value(kUnroll); ++i) advance(s, eight, i, i < left);
    s.column += L::value(kUnroll);
    return s.column >= s.text.size();
  }
};

}  // namespace edit_distance
