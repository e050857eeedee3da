// Chooses among the placements of a fragment (a single read or a pair), and computes MAPQ.
//
// Each placement has a weight: the likelihood of the read given that placement, divided by its
// likelihood given the best one. A pair's weight is the product of its mates' weights and its
// insert's; an improper pair has a small constant in place of the insert's. MAPQ is the odds, in
// Phred units, of the pairs that contain the chosen placement against those that do not, so a tie
// gives 0. Each mate also has an unseen weight, for the loci that the search may have missed. Only
// placements that compete for the same bases count against each other.
//
// A placement's partners are the other mate's placements with which it forms a proper pair.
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
  /// The weights of one placement and its partners.
  struct Choice {
    Phred weight = 0;
    Phred partners = kImpossible;      ///< the sum of partner weight times insert weight
    Phred best_partner = kImpossible;  ///< the weight of its best partner
    bool reportable_unpaired = false;  ///< it scores enough to be reported with no partner
    bool can_anchor = false;           ///< it lets a partner that scores less be reported
  };

  struct Mate {
    std::span<const Placement> all;         ///< no duplicates; best first, ALT contigs last
    std::span<const Placement> placements;  ///< the primary assembly's, or else the ALT ones
    std::vector<Choice> choices;            ///< one for each of `placements`
    Phred total_weight = kImpossible;
    Phred unseen_weight = kImpossible;
    std::optional<std::size_t> chosen;  ///< an index in `placements`; nullopt if unmapped

    const Placement& placement() const { return placements[*chosen]; }
  };

  explicit Fragment(const Context& context) : context_(context) {}

  /// Weighs a fragment's placements, and chooses one for each mate. It reorders and overwrites
  /// them, and they must outlive the use of the result. The result does not depend on their order.
  void weigh(std::span<Placement> placements);

  /// `which` is 0 or 1. For single reads, mate 1 is always unmapped.
  const Mate& mate(std::size_t which) const { return mates_[which]; }

  /// The weight of the chosen pair, proper or not.
  Phred best_weight() const { return best_weight_; }

  bool is_proper() const { return proper_; }

  /// Whether a placement has a partner. A partner that is far worse than the loci that the seeds
  /// may have missed does not count.
  bool has_partner(std::size_t which, std::size_t placement) const;

  /// The primary record of a mate, with its MAPQ. The mate must be mapped.
  AlignmentRecord record(std::size_t which) const;

  /// Appends the other parts of a split read to `parts`, best first. It then appends placements on
  /// ALT contigs: the best one, if it beats those on the primary assembly, and any for bases that
  /// no other part covers. Each gets its MAPQ without regard to the mate. The read must be mapped.
  void add_parts(std::size_t which, std::vector<AlignmentRecord>& parts);

 private:
  void weigh(Mate& mate, std::span<Placement> placements) const;
  bool is_most_of_a_short_read(const Placement& placement) const;
  void choose_pair();
  Phred weight_without_partner(std::size_t which) const;
  void add_alt_parts(const Mate& mate, std::vector<AlignmentRecord>& parts) const;
  AlignmentRecord unpaired_record(const Placement& part, std::span<const Placement> among) const;
  bool compete(const Placement& a, const Placement& b) const;

  const Context& context_;
  std::array<Mate, 2> mates_;
  Phred best_weight_ = kImpossible;
  bool proper_ = false;
  Competitors competitors_;
  std::vector<bool> is_a_part_;    ///< for each placement of one mate
  std::vector<Placement> rivals_;  ///< the placements that compete with one part
};

}  // namespace gpualign
