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

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "align/batch/rescoring.hpp"
#include "align/mapq/weights.hpp"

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
    std::span<Choice> choices;              ///< one for each of `placements`
    Phred total_weight = kImpossible;
    Phred unseen_weight = kImpossible;
    std::optional<std::size_t> chosen;  ///< an index in `placements`; nullopt if unmapped

    constexpr const Placement& placement() const { return placements[*chosen]; }
  };

  /// Weighs a fragment's placements, and chooses one for each mate. It reorders and overwrites
  /// them, and they must outlive this object. The result does not depend on their order.
  WEFT_GPU_NOINLINE WEFT_PORTABLE Fragment(const BatchView& batch, std::span<Placement> placements,
                                           ScratchSpace& scratch)
      : batch_(batch) {
    const std::array of_mates = by_mate(batch, placements);
    for (std::size_t which = 0; which < 2; ++which) weigh(mates_[which], of_mates[which], scratch);
    choose_pair();
  }

  /// `which` is 0 or 1. For single reads, mate 1 is always unmapped.
  constexpr const Mate& mate(std::size_t which) const { return mates_[which]; }

  /// The weight of the chosen pair, proper or not.
  constexpr Phred best_weight() const { return best_weight_; }

  constexpr bool is_proper() const { return proper_; }

  /// Whether a placement has a partner. A partner that is far worse than the loci that the seeds
  /// may have missed does not count.
  WEFT_PORTABLE bool has_partner(std::size_t which, std::size_t placement) const {
    constexpr Phred kMinPartnerWeight = -20 * kPhred;
    const Phred best = mates_[which].choices[placement].best_partner;
    return best != kImpossible &&
           best >= kMinPartnerWeight + std::min(mates_[1 - which].unseen_weight, 0);
  }

  /// The primary record of a mate, with its MAPQ. The mate must be mapped.
  WEFT_PORTABLE AlignmentRecord record(std::size_t which) const {
    const Mate& self = mates_[which];
    const Mate& other = mates_[1 - which];
    const bool has_mate = other.chosen && batch_.options.pairs_mates;
    // `support` is the total weight of the other mate, given one placement of this read whose
    // partners weigh `partners`. If that placement has no partner, one of the other mate's unseen
    // loci may be one. This is ruled out only for the chosen placement, beside which mate rescue
    // searched.
    const auto support = [&](Phred partners, bool chosen) {
      if (!has_mate) return 0;
      const Phred seen = phred_sum(partners, other.total_weight + improper_weight());
      return partners != kImpossible || chosen ? seen : phred_sum(seen, other.unseen_weight);
    };
    AlignmentRecord record{self.placement()};
    Phred rest = self.unseen_weight + support(kImpossible, false);
    if (has_mate) rest = phred_sum(rest, self.unseen_weight + weight_without_partner(1 - which));
    for (std::size_t i = 0; i < self.placements.size(); ++i) {
      if (!compete(self.placement(), self.placements[i])) continue;
      const Choice& rival = self.choices[i];
      rest = phred_sum(rest, rival.weight + support(rival.partners, false));
      if (rival.reportable_unpaired)
        record.rival_score = std::max(record.rival_score, self.placements[i].score);
    }
    const Choice& own = self.choices[*self.chosen];
    record.quality =
        mapping_quality(record.placement, own.weight + support(own.partners, true) - rest);
    return record;
  }

 private:
  /// The weight of an improper pair against that of a proper one.
  constexpr Phred improper_weight() const { return -batch_.options.improper_phreds * kPhred; }

  constexpr bool compete(const Placement& a, const Placement& b) const {
    return &a != &b && gpualign::compete(a, b, batch_.length(a.read));
  }

  WEFT_PORTABLE void weigh(Mate& mate, std::span<Placement> placements,
                           ScratchSpace& scratch) const {
    const auto reportable_unpaired = [&](const Placement& placement) {
      return reaches(batch_, placement, batch_.options.min_score);
    };
    mate.placements = mate.all = rank_distinct(batch_, placements);
    if (batch_.reference.has_alts()) {
      const auto alts = ranges::find_if(mate.all, [&](const Placement& placement) {
        return is_on_alt_contig(batch_, placement);
      });
      const bool only_on_alts = std::none_of(mate.all.begin(), alts, reportable_unpaired) &&
                                std::any_of(alts, mate.all.end(), reportable_unpaired);
      mate.placements =
          only_on_alts ? std::span(alts, mate.all.end()) : std::span(mate.all.begin(), alts);
    }
    if (mate.placements.empty()) return;

    const Placement& best = mate.placements.front();
    const WeightScale scale(batch_, best);
    mate.choices = scratch.allocate<Choice>(mate.placements.size());
    for (std::size_t i = 0; i < mate.placements.size(); ++i) {
      const Placement& placement = mate.placements[i];
      Choice& choice = mate.choices[i] = {.weight = scale(placement.adjusted_score),
                                          .reportable_unpaired = reportable_unpaired(placement)};
      choice.can_anchor = choice.reportable_unpaired || is_most_of_a_short_read(placement);
      if (choice.reportable_unpaired && !mate.chosen) mate.chosen = i;
      mate.total_weight = phred_sum(mate.total_weight, choice.weight);
    }
    mate.unseen_weight = unseen_weight(batch_, scale, best, mate.placements);
  }

  /// Whether a placement of a paired read scores at least half of a perfect match, and enough to be
  /// rescued. Two mates of 35 bases with an error or two each are below `-T`, yet together they
  /// identify their locus.
  WEFT_PORTABLE bool is_most_of_a_short_read(const Placement& placement) const {
    const Options& options = batch_.options;
    return batch_.paired && reaches(batch_, placement,
                                    std::max(options.min_rescued_score(),
                                             batch_.length(placement.read) * options.match / 2));
  }

  WEFT_PORTABLE void choose_pair() {
    auto& [first, second] = mates_;
    for (const Mate& mate : mates_)
      best_weight_ += mate.chosen ? mate.choices[*mate.chosen].weight : 0;
    if (first.placements.empty() || second.placements.empty() || !batch_.options.pairs_mates)
      return;

    const Library& library = batch_.library(first.placements.front().read);
    const auto is_reported = [&](const Placement& placement, const Choice& own,
                                 const Choice& partner) {
      return own.reportable_unpaired ||
             (partner.can_anchor && reaches(batch_, placement, batch_.options.min_rescued_score()));
    };
    const auto add_partner = [](Choice& choice, const Choice& partner, Phred insert) {
      choice.partners = phred_sum(choice.partners, partner.weight + insert);
      choice.best_partner = std::max(choice.best_partner, partner.weight);
    };
    for (std::size_t i = 0; i < first.placements.size(); ++i) {
      for (std::size_t j = 0; j < second.placements.size(); ++j) {
        const Phred insert = library.weight_of(first.placements[i], second.placements[j]);
        if (insert == kImpossible) continue;
        Choice& a = first.choices[i];
        Choice& b = second.choices[j];
        add_partner(a, b, insert);
        add_partner(b, a, insert);
        if (a.weight + b.weight + insert > best_weight_ && is_reported(first.placements[i], a, b) &&
            is_reported(second.placements[j], b, a)) {
          best_weight_ = a.weight + b.weight + insert;
          first.chosen = i;
          second.chosen = j;
          proper_ = true;
        }
      }
    }
  }

  WEFT_PORTABLE Phred weight_without_partner(std::size_t which) const {
    const Mate& mate = mates_[which];
    Phred sum = kImpossible;
    for (std::size_t i = 0; i < mate.choices.size(); ++i)
      if (i != mate.chosen && !has_partner(which, i)) sum = phred_sum(sum, mate.choices[i].weight);
    return sum;
  }

  const BatchView& batch_;
  std::array<Mate, 2> mates_{Mate{}, Mate{}};
  Phred best_weight_ = improper_weight();
  bool proper_ = false;
};

}  // namespace gpualign
