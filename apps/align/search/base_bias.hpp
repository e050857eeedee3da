// Two DNA sequences that are both rich in A and T, or both in C and G, match by chance more often
// than one base in four, all along. A point of score is then worth less, by the ratio of their own
// lambda to the usual one. Unlike the adjustment in composition.hpp this is known before an
// alignment, so it spares the search from aligning thousands of chance hits.
#pragma once

#include <cstdint>

#include <weft/kernels/smith_waterman/alignment.hpp>

#include "align/search/background.hpp"

namespace gpualign::search {

/// The share of A and T among the bases. That of a short sequence is drawn towards a half.
double at_content_of(weft::sw::Sequence bases);

class BaseBias {
 public:
  /// No bias: it changes no score.
  BaseBias() = default;

  BaseBias(const weft::sw::Scoring& scoring, const Ungapped& ungapped, double query_at_content,
           double target_at_content);

  /// The score that would be as significant between sequences with no bias.
  int discounted(int score) const {
    return static_cast<int>((score * worth_ + kFullWorth / 2) / kFullWorth);
  }

  /// The inverse of `discounted`: the least score that is discounted to `worth` or more.
  int needed_for(int worth) const;

 private:
  static constexpr std::int64_t kFullWorth = 1024;

  std::int64_t worth_ = kFullWorth;
};

}  // namespace gpualign::search
