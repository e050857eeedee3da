#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include <weft/kernels/smith_waterman/scoring.hpp>

namespace gpualign::homology {

/// A search of a database for each query's best targets.
struct Request {
  weft::sw::Scoring scoring = weft::sw::Scoring::dna();
  std::size_t top = 1;
  std::optional<double> most_expected;
  int least_score = 1;
  std::string columns = "std";
};

}  // namespace gpualign::homology
