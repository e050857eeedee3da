// Chooses among the placements of a read or a pair, and says how sure the choice is.
//
// Each placement has a weight: the chance of the read's differences from it, over that for the
// best. A pair's weight is the product of its mates' and of its insert's, or of a small constant if
// they are not a proper pair. A mapping quality is the odds, in Phred units, of the pairs that hold
// the chosen placement against those that do not, so a tie gives 0. Each mate also has one unseen
// placement, which stands for the loci that the search may have missed. Only placements that
// compete for the same bases count against each other.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "align/stages/context.hpp"

namespace gpualign {

class Fragment {
 public:
  struct Mate {
    std::span<const Placement> placements;  ///< distinct, the best first
    std::vector<double> weights;
    double unseen_weight = 0;
    std::size_t chosen = 0;

    bool mapped() const { return !placements.empty(); }
  };

  explicit Fragment(const Context& context) : context_(context) {}

  /// Reorders and overwrites the placements, which must outlive the use of the result. Their order
  /// makes no difference to it.
  void weigh(std::span<Placement> placements);

  /// The second is never mapped if the reads are single.
  const Mate& mate(std::size_t which) const { return mates_[which]; }

  /// That of the chosen pair, which is at most 1.
  double best_weight() const { return best_weight_; }

  bool is_proper() const;

  /// One that is far worse than what the seeds may have missed does not count.
  bool has_partner(std::size_t which, const Placement& placement) const;

  /// The mate must be mapped.
  Verdict verdict(std::size_t which) const;

  /// Adds a mapped mate's other parts, the best first. Each is judged alone, without the mate.
  void add_parts(std::size_t which, std::vector<Verdict>& parts) const;

 private:
  struct Scale;

  Scale scale_of(const Placement& best) const;
  double unseen_weight(const Scale& scale, const Placement& best, const Mate& mate) const;
  bool compete(const Placement& a, const Placement& b) const;
  std::span<const Placement> distinct(std::span<Placement> placements) const;
  void weigh(Mate& mate) const;
  double bond(const Placement& a, const Placement& b) const;
  double weight_without_partner(std::size_t which) const;
  void choose_pair();

  const Context& context_;
  std::array<Mate, 2> mates_;
  double best_weight_ = 0;
};

/// The Phred units that one point of score is worth, given how well the read matches at its best.
double phred_per_point(const Placement& best, int read_length, const Options& options);

/// Odds in Phred units, as a mapping quality.
int mapping_quality(double phred);

}  // namespace gpualign
