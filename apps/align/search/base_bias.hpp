// Two DNA sequences that are both rich in A and T, or both in C and G, match by chance more often
// than one base in four, over their whole length. A point of score is then worth less, by the ratio
// of their own lambda to the usual one. Unlike the adjustment in composition.hpp, this ratio is
// known before the sequences are aligned, so it spares the search from aligning thousands of chance
// hits.
#pragma once

#include <cstdint>

#include <weft/kernels/smith_waterman/alignment.hpp>

#include "align/search/background.hpp"

namespace gpualign::search {

/// The fraction of A and T among the bases. Pseudocounts pull it towards 0.5 for a short sequence.
double at_content_of(weft::sw::Sequence bases);

/// Scales the scores of one query against one target by that ratio of lambdas.
class BaseBias {
 public:
  /// No bias: scores are unchanged.
  BaseBias() = default;

  BaseBias(const weft::sw::Scoring& scoring, const Ungapped& ungapped, double query_at_content,
           double target_at_content);

  /// The score that would be as significant between sequences with no bias.
  int discounted(int score) const {
    return static_cast<int>((score * lambda_ratio_ + kRatioScale / 2) / kRatioScale);
  }

  /// The inverse of `discounted`: the minimum score that is discounted to `wanted` or more.
  int needed_for(int wanted) const;

 private:
  /// `lambda_ratio_` is the ratio of lambdas in fixed point, and this value means 1.
  static constexpr std::int64_t kRatioScale = 1024;

  std::int64_t lambda_ratio_ = kRatioScale;
};

}  // namespace gpualign::search
