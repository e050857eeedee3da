// A transform is a short list of steps, each from one array of complex values to another. The same
// steps run on vectors that hold a transform in each lane, on plain numbers, and on a GPU.
#pragma once

#include <cstdint>

namespace weft::fft {

/// V is a number, or a vector of them.
template <class V>
struct Complex {
  V re;
  V im;
};

enum class Action {
  pass,          ///< a Stockham pass: `blocks` x `stride` butterflies of one `radix`
  split,         ///< the four-step split, into the plan's `columns` and `rows`
  modulate,      ///< multiplies by a table and pads with zeros; a `factor` of -1 conjugates
  reverse,       ///< makes a forward transform an inverse one, scaled by `factor`
  real_twiddle,  ///< converts between a real signal's spectrum and that of its samples taken in
                 ///< pairs
  widen,         ///< converts real numbers to complex ones
  narrow,        ///< keeps only the real parts
  mirror,        ///< expands half of a real signal's spectrum to all of it
};

template <class T>
struct Step {
  Action action;
  std::uint32_t inputs;
  std::uint32_t outputs;
  std::uint32_t table = 0;  ///< where its constants start among the plan's
  T factor = 1;
  std::uint32_t radix = 1;
  std::uint32_t blocks = 1;  ///< the product of the earlier passes' radices
  std::uint32_t stride = 1;  ///< the product of the later passes' radices

  /// Whether codelets-inl.hpp has unrolled code for this radix. Any other radix is a prime, and its
  /// pass sums the terms in a loop.
  static constexpr bool has_codelet(std::uint32_t radix) {
    return radix <= 5 || radix == 7 || radix == 8 || radix == 16;
  }

  /// A pass without a codelet computes this many pairs of outputs at a time, which fills sixteen
  /// registers. Its constants start with the root of unity for each term of each pair, in order of
  /// use.
  static constexpr std::uint32_t kTogether = 3;
  static constexpr std::uint32_t term_roots(std::uint32_t radix) {
    return has_codelet(radix) ? 0
                              : (radix / 2 + kTogether - 1) / kTogether * kTogether * (radix / 2);
  }

  /// A rough cost, by which the CPU spreads its prefetches over a transform's passes. A value is
  /// one unit of work in a pass with a codelet, and two in any other.
  constexpr std::uint32_t work() const { return has_codelet(radix) ? inputs : 2 * inputs; }

  /// Whether the step may overwrite its input, which uses less of the cache.
  constexpr bool works_in_place() const {
    return action == Action::modulate ||
           (action == Action::pass && blocks == 1 && has_codelet(radix));
  }
};

}  // namespace weft::fft
