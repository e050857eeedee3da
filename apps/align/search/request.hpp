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

/// A request with the defaults of BLAST for what is not given: 500 targets, and an E-value of 10.
/// If `max_targets` is given alone, there is no limit on the E-value.
Request request_with_defaults(weft::sw::Scoring scoring, std::optional<int> max_targets,
                              std::optional<int> max_hsps, std::optional<double> max_evalue);

}  // namespace gpualign::search
