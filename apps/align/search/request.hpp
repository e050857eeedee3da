#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <string>

#include <weft/kernels/smith_waterman/scoring.hpp>

namespace gpualign::search {

/// The options of a database search, which finds each query's best targets.
struct Request {
  weft::sw::Scoring scoring = weft::sw::Scoring::dna();
  std::size_t top = 1;  ///< the maximum number of targets reported for a query
  std::size_t max_hsps = std::numeric_limits<std::size_t>::max();
  /// The maximum E-value. If it is nullopt, a target's best hit is reported whatever its E-value.
  std::optional<double> max_evalue;
  int min_score = 1;
  std::string columns = "std";

  std::size_t strands() const { return scoring.is_dna() ? 2 : 1; }
};

}  // namespace gpualign::search
