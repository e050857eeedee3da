#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "align/chaining/anchors.hpp"
#include "align/chaining/chainer.hpp"

namespace gpualign {

/// A chain that is worth aligning.
struct SelectedChain {
  std::span<const Anchor> anchors;
  Interval offsets;  ///< the bases of the read that its alignment may reach, along its strand
  int lead;          ///< in score, over the best chain for the same bases that is not selected
};

/// Selects the best chain for each part of a read, which is that part's leader, and up to five
/// close rivals of each leader. It continues their ends through repeats that have no anchors.
class ChainSelector {
 public:
  explicit ChainSelector(const Context& context) : context_(context) {}

  std::span<const SelectedChain> select(ReadIndex read, std::span<const Chain> chains,
                                        const Anchors& anchors);

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  struct Candidate {
    Chain chain;
    bool alt;
    bool sampled;  ///< it is one anchor, of a seed whose other hits were not followed
  };
  struct Leader {
    Candidate candidate;
    Interval bases;  ///< that it may reach, along the strand that was sequenced
    std::size_t selected;
    int rivals = 0;
  };
  /// The owners of the bins that a chain's anchors cover.
  struct Coverage {
    std::int64_t bins = 0;
    std::int64_t free = 0;
    std::uint32_t best_owner = kNone;
  };

  void rank(std::span<const Chain> chains, std::span<const Anchor> sampled);
  Coverage coverage_of(std::span<const Anchor> anchors);
  bool only_repeats_a_leader(std::span<const Anchor> anchors) const;
  void add_leader(const Candidate& candidate);
  void add_rival(const Candidate& rival, Leader& leader);
  void add_free_parts(const Candidate& candidate);
  Interval free_bases_around(Interval bases) const;
  std::span<const Anchor> add_selected(const Candidate& candidate, Interval bases);

  /// From the start of one anchor to the end of another, along the strand that was sequenced.
  Interval bases_of(const Anchor& first, const Anchor& last) const;
  std::span<std::uint32_t> bins_of(Interval bases);
  template <class Visit>
  void for_each_covered(std::span<const Anchor> anchors, Visit visit);

  const Context& context_;
  ReadIndex read_ = 0;
  const TandemRepeats* repeats_ = nullptr;
  std::vector<Candidate> candidates_;
  std::vector<Leader> leaders_;
  std::vector<std::uint32_t> owners_;         ///< the leader of each bin, or 16 bases, of the read
  std::vector<std::uint32_t> repeat_owners_;  ///< the first leader in each of its tandem repeats
  std::vector<Anchor> anchors_;               ///< of the selected chains, end to end
  std::vector<std::size_t> starts_;           ///< of each one's among those
  std::vector<SelectedChain> selected_;
};

}  // namespace gpualign
