// Chooses which chains of a long read to align.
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
  /// Its chain score minus that of the best unselected chain for the same bases. This limits MAPQ.
  int score_margin;
};

/// Selects the best chain for each part of a read, called that part's primary chain, and up to five
/// rivals of each primary chain: chains for the same bases that score nearly as well. It extends
/// the selected chains with local matches, through repeats that have no anchors.
class ChainSelector {
 public:
  explicit ChainSelector(const Context& context) : context_(context) {}

  std::span<const SelectedChain> select(ReadIndex read, std::span<const Chain> chains,
                                        const Anchors& anchors);

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  struct RankedChain {
    Chain chain;
    bool alt;
    bool sampled;  ///< it is one anchor, of a seed whose other hits were not followed
  };
  struct PrimaryChain {
    RankedChain candidate;
    Interval bases;  ///< the bases that its alignment may reach, along the sequenced strand
    std::size_t selected;
    int rivals = 0;
  };
  /// Counts the bins that a chain covers. A bin is 16 bases of the read. Its owner is the first
  /// primary chain that covers it, and it is free if it has no owner.
  struct Coverage {
    std::int64_t bins = 0;
    std::int64_t free = 0;
    std::uint32_t best_owner = kNone;
  };

  void rank(std::span<const Chain> chains, std::span<const Anchor> sampled);
  Coverage coverage_of(std::span<const Anchor> anchors);
  bool only_repeats_a_primary(std::span<const Anchor> anchors) const;
  void add_primary(const RankedChain& candidate);
  void add_rival(const RankedChain& rival, PrimaryChain& primary);
  void add_free_parts(const RankedChain& candidate);
  Interval free_bases_around(Interval bases) const;
  std::span<const Anchor> add_selected(const RankedChain& candidate, Interval bases);

  /// The read's bases from the start of `first` to the end of `last`, along the sequenced strand.
  Interval bases_of(const Anchor& first, const Anchor& last) const;
  std::span<std::uint32_t> bins_of(Interval bases);
  template <class Visit>
  void for_each_covered(std::span<const Anchor> anchors, Visit visit);

  const Context& context_;
  ReadIndex read_ = 0;
  const TandemRepeats* repeats_ = nullptr;
  std::vector<RankedChain> candidates_;
  std::vector<PrimaryChain> primaries_;
  std::vector<std::uint32_t> owners_;         ///< the primary chain that owns each bin, or kNone
  std::vector<std::uint32_t> repeat_owners_;  ///< the first primary chain in each tandem repeat
  std::vector<Anchor> anchors_;               ///< the anchors of all selected chains, end to end
  std::vector<std::size_t> starts_;           ///< where each selected chain starts in `anchors_`
  std::vector<SelectedChain> selected_;
};

}  // namespace gpualign
