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

/// What depends on the gap costs. No theory gives these: they are published, or simulated.
struct Gapped {
  double lambda;
  double k;
  double length;  ///< as in `Ungapped`
};

/// The lengths that an E-value depends on.
struct SearchSize {
  std::size_t query;
  std::size_t target;
  std::size_t database;  ///< for DNA, of both strands
};

class Significance {
 public:
  /// With NCBI's parameters where it has published them, and otherwise as `simulated`.
  static std::optional<Significance> of(const weft::sw::Scoring& scoring);

  /// Fits the best scores of seeded random pairs. Gives nothing if mismatches or gaps are so cheap
  /// that unrelated sequences align from end to end.
  static std::optional<Significance> simulated(const weft::sw::Scoring& scoring);

  const Ungapped& ungapped() const { return ungapped_; }

  double bits(int score) const;

  /// The E-value: that of the two sequences, divided by the target's share of the database.
  double expected(int score, const SearchSize& size) const;

  /// The least score whose E-value is at most this.
  int least_score(double most_expected, const SearchSize& size) const;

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
