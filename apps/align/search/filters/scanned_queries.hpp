#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <weft/kernels/smith_waterman/scan.hpp>

#include "align/search/items.hpp"

namespace gpualign::search {

/// A group of queries as the scan takes them, with the score that each asks of a target.
struct ScannedQueries {
  weft::Ragged<weft::sw::Symbol> symbols;
  std::vector<weft::sw::ScanScore> min_scores;

  explicit ScannedQueries(std::span<const NumberedQuery> group) {
    for (const NumberedQuery& each : group) {
      symbols.push_back(each.query->symbols.forward);
      min_scores.push_back(static_cast<weft::sw::ScanScore>(
          std::min(each.min_filter_score, int{weft::sw::kMaxScanScore})));
    }
  }
};

}  // namespace gpualign::search
