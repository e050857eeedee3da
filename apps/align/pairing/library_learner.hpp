// Learns the library as the input goes on. A sample of each block of pairs is mapped with no
// knowledge of the library. A block's own library is then fitted to the samples of the next block,
// of itself, and of those before it.
//
// Blocks and samples depend only on the input, so every thread count, batch size, device and shard
// learns the same libraries.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "align/io/read_block.hpp"
#include "align/pairing/library_fit.hpp"

namespace gpualign {

/// Maps pairs under the default library, and adds the inserts of the confident ones.
using MapSample = std::function<void(const Reads&, std::vector<InsertSample>&)>;

/// The sample of one block.
class Survey {
 public:
  /// All of the first `dense_fragments` of the input are sampled, and fewer and fewer after those.
  Survey(std::shared_ptr<ReadBlock> block, std::uint64_t dense_fragments)
      : block_(std::move(block)), dense_fragments_(dense_fragments) {}

  const std::vector<InsertSample>& samples(const MapSample& map);

 private:
  bool is_sampled(std::uint64_t fragment) const;

  std::shared_ptr<ReadBlock> block_;  ///< until it has been sampled
  std::uint64_t dense_fragments_;
  Once<std::vector<InsertSample>> samples_;
};

/// The library of one block. The first thread that needs it does the work.
class BlockLibrary {
 public:
  /// The last `near` surveys, of this block and of any next one, are always used.
  BlockLibrary(std::vector<std::shared_ptr<Survey>> surveys, std::size_t near)
      : surveys_(std::move(surveys)), near_(near) {}

  const Library& get(const MapSample& map);

 private:
  std::vector<std::shared_ptr<Survey>> surveys_;  ///< in the order of the input
  std::size_t near_;
  Once<Library> library_;
};

/// One thread at a time may use it.
class LibraryLearner {
 public:
  explicit LibraryLearner(bool exhaustive);

  /// Takes the blocks of the whole input, in order.
  void add(std::shared_ptr<ReadBlock> block);

  /// That of the block that was added last, at the end of the input, or else of the one before it.
  std::shared_ptr<BlockLibrary> library(bool at_the_end) const;

 private:
  std::uint64_t dense_fragments_;
  std::deque<std::shared_ptr<Survey>> surveys_;
};

}  // namespace gpualign
