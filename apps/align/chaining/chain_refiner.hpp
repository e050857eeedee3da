#pragma once

#include <span>
#include <vector>

#include "align/chaining/local_matches.hpp"
#include "align/chaining/tandem_repeats.hpp"

namespace gpualign {

/// Improves a chain with local matches, which are found without the index. It adds them where
/// anchors lie far apart. Where a chain crosses a repeat's expansion or contraction in several long
/// gaps, it replaces the anchors with local matches that leave one gap.
class ChainRefiner {
 public:
  explicit ChainRefiner(const Context& context) : context_(context) {}

  /// The chain and the result are ordered from left to right.
  std::span<const Anchor> refine(ReadIndex read, std::span<const Anchor> chain,
                                 const TandemRepeats& repeats);

 private:
  bool moves_gap_back(ReadIndex read, std::size_t before_shift, const Anchor& anchor);
  void add_matches_between(ReadIndex read, const Anchor& left, const Anchor& right,
                           const TandemRepeats& repeats);

  const Context& context_;
  std::vector<Anchor> matches_;
  std::vector<Anchor> from_right_;
  std::vector<Anchor> as_chained_;
};

}  // namespace gpualign
