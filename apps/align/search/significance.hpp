// Karlin and Altschul's statistics. Unrelated sequences of m and n letters are expected to have
//
//   E = K area exp(-lambda S)
//
// local alignments that score S or more. The area is less than m n, because an alignment needs
// room: it is the mean of (m - L)(n - L) over the lengths L that fit, where L is normal, with a
// mean and a variance that grow with S. This is the finite-size correction that blastp makes too.
#pragma once

#include <cstddef>
#include <optional>

#include <weft/kernels/smith_waterman/scoring.hpp>

#include "align/search/background.hpp"

namespace gpualign::search {

/// The statistical parameters of alignments with gaps, which depend on the gap costs. No theory
/// gives them: they are published, or simulated.
struct Gapped {
  double lambda;
  double k;
  double length;  ///< the mean number of letters in an alignment, for each point of its score
};

/// The lengths that an E-value depends on.
struct SearchSize {
  std::size_t query;
  std::size_t target;
  std::size_t database;  ///< the total length of all targets; for DNA, both strands count
};

/// Computes E-values and bit scores for one scoring.
class Significance {
 public:
  /// Uses NCBI's parameters if it has published them for this scoring, and `simulated` otherwise.
  static std::optional<Significance> of(const weft::sw::Scoring& scoring);

  /// Fits the parameters to the best scores of random pairs, drawn with a fixed seed. Returns
  /// nullopt if mismatches or gaps are so cheap that unrelated sequences align from end to end.
  static std::optional<Significance> simulated(const weft::sw::Scoring& scoring);

  const Ungapped& ungapped() const { return ungapped_; }

  double bits(int score) const;

  /// The E-value in the whole database: the E-value of the query against this target alone, divided
  /// by the target's fraction of the database.
  double expected(int score, const SearchSize& size) const;

  /// The minimum score whose E-value is at most `max_evalue`.
  int min_score(double max_evalue, const SearchSize& size) const;

  /// A length that hardly any chance alignment of this score exceeds.
  std::size_t longest_by_chance(int score) const;

 private:
  struct Length {
    double mean;
    double deviation;
  };

  Significance(const Ungapped& ungapped, const Gapped& gapped, weft::sw::GapCosts gaps);

  Length length_at(double score) const;
  double area(double score, double query, double target) const;

  Ungapped ungapped_;
  Gapped gapped_;
  double gapped_variance_;
  int gapless_score_;  ///< An alignment of up to this score is taken to have no gap.
};

}  // namespace gpualign::search
