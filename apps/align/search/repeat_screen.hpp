// A genome may hold a microsatellite in every window, and none of the hits on them is significant.
// So a window is scored a second time, with the query's tandem repeats masked so that they score 0,
// and is aligned only if it still scores enough.
#pragma once

#include "align/search/items.hpp"

namespace gpualign::search {

/// Whether a scored window must pass the screen. One with a high score need not.
inline bool needs_repeat_screen(const Query& query, const Window& window) {
  return !query.masked.forward.empty() && window.score < query.min_unscreened_score;
}

/// The kernel's options for the second scoring, which uses `Query::masked` and scores N as 0.
inline weft::sw::Options repeat_screen_options(const weft::sw::Scoring& scoring) {
  if (!scoring.is_dna()) return {scoring};
  return {weft::sw::Scoring::dna(scoring(0, 0), -scoring(0, 1), scoring.gaps(), 0)};
}

}  // namespace gpualign::search
