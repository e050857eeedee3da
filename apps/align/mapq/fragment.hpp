// Chooses among the placements of a read or a pair, and says how sure the choice is.
//
// Each placement has a weight: the chance of the read's differences from it, over that for the
// best. A pair's weight is the product of its mates' and of its insert's, or of a small constant if
// they are not a proper pair. A mapping quality is the odds, in Phred units, of the pairs that hold
// the chosen placement against those that do not, so a tie gives 0. Each mate also has one unseen
// placement, which stands for the loci that the search may have missed. Only placements that
// compete for the same bases count against each other.
//
// A read that has a placement on the primary assembly is judged as if there were no ALT contigs.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "align/batch/context.hpp"
#include "align/batch/phred.hpp"
#include "align/mapq/competitors.hpp"

namespace gpualign {

class Fragment {
 public:
  /// What is known of one placement.
  struct Choice {
    Phred weight = 0;
    Phred partners = kImpossible;      ///< the sum of its proper partners, each with its insert
    Phred best_partner = kImpossible;  ///< the weight of the best of them
    bool stands_alone = false;         ///< it scores enough to be reported with no partner
    bool can_anchor = false;           ///< it vouches for a partner that does not
  };

  struct Mate {
    std::span<const Placement> all;         ///< distinct, the best first, and ALT contigs last
    std::span<const Placement> placements;  ///< those that are chosen from
    std::vector<Choice> choices;            ///< for each of those
    Phred total_weight = kImpossible;
    Phred unseen_weight = kImpossible;
    std::optional<std::size_t> chosen;  ///< nothing if the read is unmapped

    const Placement& placement() const { return placements[*chosen]; }
  };

  explicit Fragment(const Context& context) : context_(context) {}

  /// Reorders and overwrites the placements, which must outlive the use of the result. Their order
  /// makes no difference to it.
  void weigh(std::span<Placement> placements);

  /// The second is never mapped if the reads are single.
  const Mate& mate(std::size_t which) const { return mates_[which]; }

  /// The weight of the chosen pair, proper or not.
  Phred best_weight() const { return best_weight_; }

  bool is_proper() const { return proper_; }

  /// Whether a placement is in a proper pair with one of the other mate's. A partner that is far
  /// worse than what the seeds may have missed does not count.
  bool has_partner(std::size_t which, std::size_t placement) const;

  /// The mate must be mapped.
  AlignmentRecord record(std::size_t which) const;

  /// Adds a mapped mate's other parts, the best first. Then it adds placements on ALT contigs: the
  /// best if that is better than the chosen one, and those for bases that no other part has. Each
  /// is judged alone, without the mate.
  void add_parts(std::size_t which, std::vector<AlignmentRecord>& parts);

 private:
  void weigh(Mate& mate, std::span<Placement> placements) const;
  bool is_most_of_a_short_read(const Placement& placement) const;
  void choose_pair();
  Phred weight_without_partner(std::size_t which) const;
  void add_alt_parts(const Mate& mate, std::vector<AlignmentRecord>& parts) const;
  AlignmentRecord judge_alone(const Placement& part, std::span<const Placement> among) const;
  bool compete(const Placement& a, const Placement& b) const;

  const Context& context_;
  std::array<Mate, 2> mates_;
  Phred best_weight_ = kImpossible;
  bool proper_ = false;
  Competitors competitors_;
  std::vector<bool> is_a_part_;    ///< for each placement of one mate
  std::vector<Placement> rivals_;  ///< of one part
};

}  // namespace gpualign
