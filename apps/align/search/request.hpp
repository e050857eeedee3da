#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include <weft/kernels/smith_waterman/scoring.hpp>

#include "align/search/genetic_code.hpp"

namespace gpualign::search {

/// Which targets are aligned with a query.
enum class Sensitivity {
  exact,  ///< all that could have a hit
  high,   ///< those with a good alignment that has no gaps
  fast,   ///< those in which a seed of the query starts such an alignment
};

inline constexpr std::array<std::string_view, 3> kSensitivityNames{"exact", "high", "fast"};

/// The options of a database search, which finds each query's best targets.
struct Request {
  weft::sw::Scoring scoring = weft::sw::Scoring::dna();
  std::size_t top = 1;  ///< the maximum number of targets reported for a query
  std::size_t max_hsps = std::numeric_limits<std::size_t>::max();
  /// The maximum E-value. If it is nullopt, a target's best hit is reported whatever its E-value.
  std::optional<double> max_evalue;
  int min_score = 1;
  std::string columns = "std";
  Sensitivity sensitivity = Sensitivity::exact;
  std::optional<GeneticCode> translation;  ///< set if the queries are DNA, and the targets protein

  std::size_t strands() const { return scoring.is_dna() ? 2 : 1; }
  std::size_t frames() const { return translation ? ReadingFrame::kCount : 1; }
  bool has_dna_queries() const { return scoring.is_dna() || translation; }
};

}  // namespace gpualign::search
