// Checks that sequences are of the kind that a search takes, and converts them to its symbols.
#pragma once

#include <string_view>
#include <vector>

#include <weft/kernels/smith_waterman/scoring.hpp>

namespace gpualign::search {

/// Converts letters to the scoring's symbols. Throws, naming `title`, at an unknown letter.
std::vector<weft::sw::Symbol> encode(std::string_view title, std::string_view letters,
                                     const weft::sw::Scoring& scoring);

/// A, C, G, T and N are amino acids too, so DNA could be searched as protein, with hits that mean
/// nothing. Short peptides such as GATTACA do not look like DNA, nor do repeats such as poly-GA.
bool looks_like_dna(std::string_view letters);

}  // namespace gpualign::search
