// Karlin and Altschul's statistics. Unrelated sequences of m and n letters are expected to have
//
//   E = K m n exp(-lambda S)
//
// local alignments that score S or more. Neither length is corrected for the edges, which errs on
// the side of caution, and composition is ignored.
#pragma once

#include <optional>
#include <string>

#include <weft/kernels/smith_waterman/scoring.hpp>

namespace gpualign::homology {

struct Significance {
  double lambda;
  double k;

  /// NCBI's values, for one of its matrices with its usual gaps. Others come from `simulate`.
  static Significance of(const weft::sw::Scoring& scoring);

  /// Fits the best scores of seeded random pairs, with the usual frequencies of letters.
  static Significance simulate(const weft::sw::Scoring& scoring);

  double bits(int score) const;

  /// `cells` is m times n.
  double expected(int score, double cells) const;

  /// The least score whose E is at most this.
  int least_score(double most_expected, double cells) const;
};

/// `matrix` names one of NCBI's, in either case, or a file. A gap cost that is not given is the one
/// that BLAST uses with that matrix; for a file it is BLOSUM62's.
weft::sw::Scoring protein_scoring(const std::string& matrix, std::optional<int> open,
                                  std::optional<int> extend);

}  // namespace gpualign::homology
