// A lane kernel that must not compile. The macro that is defined chooses its mistake.
#pragma once

#include <cmath>
#include <vector>

#include <weft/lanes.hpp>

template <class Lanes>
#ifndef NOT_CONSTEXPR
constexpr
#endif
    Lanes halved(const Lanes& x) {
  return x / 2;
}

struct Mistaken : weft::LaneKernel<float, float> {
  static constexpr weft::Parameter kUnroll{"unroll", {1, 2}};
#ifdef OWNS_MEMORY
  std::vector<float> table;
#endif

  template <class L>
  struct State {
    L::F32 x;
    L::U32 steps;
#if defined(PLAIN_MEMBER)
    float sum;
#elif defined(NO_SEED)
    L::Random random;
#endif
  };

  template <class L>
  constexpr State<L> start(auto x) const {
    return {x, 0};
  }

  template <class L>
  constexpr auto step(State<L>& s)
#ifndef NOT_CONST
      const
#endif
  {
    s.x = halved(s.x);
#if defined(BRANCH)
    if (s.x > 1) ++s.steps;
#elif defined(MIXED_TYPES)
    s.x = s.x + s.steps;
#elif defined(FRACTION)
    s.steps *= 0.5;
#elif defined(STD_FUNCTION)
    s.x = std::sqrt(s.x);
#elif defined(INTEGER_LOG)
    s.steps = log(s.steps);
#elif defined(FLOAT_BITS)
    s.x = s.x & 1;
#elif defined(UNLISTED_PARAMETER)
    s.steps += L::value(kUnroll);
#elif defined(EMIT_WITHOUT_LIVE)
    emit(s.x > 1, s.x);
#endif
#ifndef NO_MASK
    return s.x < 1;
#endif
  }

  template <class L>
  constexpr auto finish(const State<L>& s) const {
#if defined(WRONG_OUTPUT)
    return s.steps;
#else
    return s.x;
#endif
  }
};
