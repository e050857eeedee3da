// What BLAST uses with each scoring that it supports: its default gap costs, and its statistics.
#pragma once

#include <optional>
#include <string>

#include <weft/kernels/smith_waterman/scoring.hpp>

#include "align/search/significance.hpp"

namespace gpualign::search {

/// The defaults of `blastn -task blastn`.
inline constexpr int kBlastnMatch = 2;
inline constexpr int kBlastnMismatch = 3;
inline constexpr weft::sw::GapCosts kBlastnGaps{5, 2};

/// `matrix` is the name of an NCBI matrix, in upper or lower case, or the path of a file. A gap
/// cost that is not given is the one that BLAST uses with that matrix; for a file it is BLOSUM62's.
weft::sw::Scoring protein_scoring(const std::string& matrix, std::optional<int> open,
                                  std::optional<int> extend);

/// BLAST's statistics for this scoring, or nullopt if BLAST has none for it.
std::optional<Gapped> published_parameters(const weft::sw::Scoring& scoring);

}  // namespace gpualign::search
