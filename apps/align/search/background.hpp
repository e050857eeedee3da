// Unrelated sequences, as the statistics of a search model them: letters that are drawn
// independently, with the frequencies that they have in nature.
#pragma once

#include <optional>
#include <vector>

#include <weft/kernels/smith_waterman/scoring.hpp>

namespace gpualign::search {

/// Returns the frequency of each symbol of the scoring's alphabet. An ambiguous letter, such as N
/// in DNA or X in protein, has 0.
std::vector<double> background_of(const weft::sw::Scoring& scoring);

/// Whether the scoring is of DNA, or is a matrix for nucleotides that was given as a file.
bool scores_nucleotides(const weft::sw::Scoring& scoring);

/// The Karlin-Altschul statistics of chance alignments without gaps, which theory gives exactly.
struct Ungapped {
  double lambda;    ///< Karlin and Altschul's lambda: the nats for each point of score
  double length;    ///< the mean number of letters in an alignment, for each point of its score
  double variance;  ///< the variance of that number, for each point

  /// Returns nullopt unless the mean score of a random pair of letters is negative, and some pair
  /// has a positive score.
  static std::optional<Ungapped> of(const weft::sw::Scoring& scoring);
};

}  // namespace gpualign::search
