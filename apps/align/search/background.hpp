// Unrelated sequences, as the statistics of a search model them: letters that are drawn
// independently, with the frequencies that they have in nature.
#pragma once

#include <optional>
#include <vector>

#include <weft/kernels/smith_waterman/scoring.hpp>

namespace gpualign::search {

/// The frequency of each symbol. An ambiguous letter, such as N in DNA or X in protein, has 0.
std::vector<double> background_of(const weft::sw::Scoring& scoring);

/// Whether the scoring is of DNA, or is a matrix for nucleotides that was given as a file.
bool scores_nucleotides(const weft::sw::Scoring& scoring);

/// What theory gives exactly for chance alignments that have no gaps.
struct Ungapped {
  double lambda;    ///< the nats that a point of score is worth
  double length;    ///< the mean number of letters in an alignment, for each point of its score
  double variance;  ///< the variance of that number, for each point

  /// Gives nothing unless a random pair of letters loses on average, and some pair gains.
  static std::optional<Ungapped> of(const weft::sw::Scoring& scoring);
};

}  // namespace gpualign::search
