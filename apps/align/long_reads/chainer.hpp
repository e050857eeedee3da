#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "align/long_reads/anchors.hpp"

namespace gpualign {

/// The most cells between two anchors of a chain, which bounds the memory for aligning them.
inline constexpr std::int64_t kMostGapCells = std::int64_t{1} << 25;

/// Anchors of one strand and contig, in the order of both the read and the reference.
struct Chain {
  std::span<const Anchor> anchors;
  int score;  ///< the bases that they cover, less a cost for what lies between them
  int lead;   ///< over the best chain for the same bases that is not worth aligning
};

/// Finds a read's chains, and keeps the best for each part of it, and their close rivals.
class Chainer {
 public:
  explicit Chainer(const Context& context) : context_(context) {}

  /// The anchors go by strand and position. The best chain comes first.
  std::span<const Chain> chain(ReadIndex read, std::span<const Anchor> anchors);

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  /// The best chain that ends at an anchor.
  struct Link {
    int score;
    int ceiling;  ///< the best score of this anchor, and of those before it in its cluster
    std::uint32_t before;
    bool used;
  };
  struct Leader {
    std::size_t chain;
    int rivals = 0;
  };

  void link(std::span<const Anchor> anchors);
  void collect(std::span<const Anchor> anchors);
  void select(ReadIndex read);

  /// Of the read's forward strand, from the start of one anchor to the end of another.
  std::span<std::uint32_t> cells_of(const Anchor& first, const Anchor& last, int read_length);

  const Context& context_;
  std::vector<Link> links_;
  std::vector<std::uint32_t> ends_;
  std::vector<Anchor> chained_;
  std::vector<Chain> chains_;
  std::vector<Leader> leaders_;
  std::vector<std::uint32_t> owners_;  ///< the leader of each cell of the read
};

}  // namespace gpualign
