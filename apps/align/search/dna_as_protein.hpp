#pragma once

#include <span>
#include <string_view>

#include <weft/kernels/smith_waterman/scoring.hpp>

namespace gpualign::search {

/// A, C, G, T and N are amino acids too, so DNA could be searched as protein, with hits that mean
/// nothing. Throws, naming `what`, if the scoring is of protein and the sequences together look
/// like DNA. Short peptides such as GATTACA pass, and so do repeats such as poly-GA.
void refuse_dna_as_protein(std::string_view what, std::span<const std::string_view> sequences,
                           const weft::sw::Scoring& scoring);

}  // namespace gpualign::search
