// A genome may hold a microsatellite in every window, and none of the hits on them is significant.
// So a window is scored a second time, with the query's tandem repeats masked so that they score 0,
// and is aligned only if it still scores enough.
#pragma once

#include <weft/kernels/smith_waterman/alignment.hpp>

#include "align/search/items.hpp"

namespace gpualign::search {

class RepeatScreen {
 public:
  explicit RepeatScreen(const weft::sw::Scoring& scoring) {
    if (scoring.is_dna())
      options_.scoring = weft::sw::Scoring::dna(scoring(0, 0), -scoring(0, 1), scoring.gaps(), 0);
  }

  /// Whether a scored window must pass the screen. One with a high score need not.
  static bool applies(const Query& query, const Window& window) {
    return !query.masked.forward.empty() && window.score < query.min_unscreened_score;
  }

  /// The kernel's options for the second scoring, which uses `Query::masked` and gives N a score of
  /// 0.
  const weft::sw::Options& options() const { return options_; }

 private:
  weft::sw::Options options_;
};

}  // namespace gpualign::search
