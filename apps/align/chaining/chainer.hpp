// Collinear chaining of a long read's anchors, by dynamic programming.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "align/batch/context.hpp"
#include "align/chaining/anchor.hpp"
#include "align/chaining/tandem_repeats.hpp"

namespace gpualign {

/// Anchors of one strand and contig, in the order of both the read and the reference.
struct Chain {
  std::span<const Anchor> anchors;
  int score;  ///< the bases that they cover, less a cost for what lies between them
};

/// The minimum score of a chain: about that of two seeds.
inline int min_chain_score(const Context& context) { return context.index().shape().length() + 12; }

/// Joins a read's anchors into chains. No anchor is in two chains.
class Chainer {
 public:
  explicit Chainer(const Context& context) : context_(context) {}

  /// The anchors must be sorted by strand and position.
  std::span<const Chain> chain(std::span<const Anchor> anchors, const TandemRepeats& repeats);

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};
  static constexpr int kBands = 1024;

  /// The best chain that ends at an anchor.
  struct Link {
    int score;
    int ceiling;  ///< the maximum `score` of this anchor and of those before it in its cluster
    std::uint32_t before;
    bool used;
  };

  std::uint32_t end_of_cluster(std::span<const Anchor> anchors, std::uint32_t first) const;
  void link(std::span<const Anchor> anchors, std::uint32_t first, std::uint32_t end);
  std::uint32_t before_in_read(std::span<const Anchor> anchors, std::uint32_t last,
                               int offset) const;
  void collect(std::span<const Anchor> anchors);

  const Context& context_;
  Position longest_step_ = 0;  ///< the maximum distance between chained anchors, in either sequence
  std::vector<Link> links_;
  /// For each band of 16 diagonals, the anchor at which the best recent chain ends.
  std::array<std::uint32_t, kBands> best_in_band_{};
  std::vector<std::uint32_t> ends_;
  std::vector<Anchor> chained_;
  std::vector<Chain> chains_;
};

}  // namespace gpualign
