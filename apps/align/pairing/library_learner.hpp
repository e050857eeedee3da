// Learns the library while the input is read. A sample of each block of pairs is mapped with no
// knowledge of the library. A block's library is then fitted to the samples of the next block, of
// itself, and of earlier blocks. If several pairs in the sample of the block or of the next fit no
// mode, a larger sample of that block is mapped, which finds a library of a few hundred pairs.
//
// Blocks and samples depend only on the input, so every thread count, batch size, device and shard
// learns the same libraries.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "align/input/once.hpp"
#include "align/input/read_block.hpp"
#include "align/pairing/library_fit.hpp"

namespace gpualign {

/// Maps pairs under the default library. It returns each pair's insert, or nullopt if the pair was
/// not placed with confidence.
using MapSample = std::function<std::vector<std::optional<InsertSample>>(const Reads&)>;

/// The inserts of a sample of one block. The first thread that needs them maps the sample.
class BlockSample {
 public:
  /// All of the first `dense_fragments` of the input are sampled, and fewer and fewer after those,
  /// down to one in `sparsest`.
  BlockSample(std::shared_ptr<ReadBlock> block, std::uint64_t dense_fragments,
              std::uint64_t sparsest)
      : block_(std::move(block)), dense_fragments_(dense_fragments), sparsest_(sparsest) {}

  /// Maps, in one call of `map`, those of the samples that no thread has mapped or is mapping.
  static void map_together(std::span<BlockSample* const> samples, const MapSample& map);

  /// Maps the sample, or waits for the thread that is mapping it, unless that has been done.
  const std::vector<InsertSample>& inserts(const MapSample& map);

 private:
  /// The caller holds the samples' locks.
  static void map_locked(std::span<BlockSample* const> samples, const MapSample& map);

  bool is_sampled(std::uint64_t fragment) const;
  Reads pairs(ReadParser& parser) const;

  std::mutex mutex_;
  std::shared_ptr<ReadBlock> block_;  ///< null once the sample has been mapped
  std::uint64_t dense_fragments_;
  std::uint64_t sparsest_;
  std::vector<InsertSample> inserts_;
};

using BlockSamples = std::deque<std::shared_ptr<BlockSample>>;  ///< the latest block first

/// The library of one block. The first thread that needs it does the work.
class BlockLibrary {
 public:
  /// `usual` has the ordinary sample of each remembered block. `larger` has a denser sample for
  /// each of the first one or two of those blocks.
  BlockLibrary(BlockSamples usual, BlockSamples larger)
      : usual_(std::move(usual)), larger_(std::move(larger)) {}

  /// Maps the samples that `get` will need, in at most two calls of `map`. A GPU would take about
  /// as long for each block's sample as it does for all of them.
  static void map_samples(std::span<BlockLibrary* const> libraries, const MapSample& map);

  const Library& get(const MapSample& map);

 private:
  struct FirstFit {
    Library library;      ///< fitted to the usual samples
    BlockSamples closer;  ///< the usual samples, or a block's larger one where it fits badly
  };

  const FirstFit& first_fit(const MapSample& map);
  Library fit(const BlockSamples& samples, const MapSample& map) const;

  BlockSamples usual_;
  BlockSamples larger_;
  Once<FirstFit> first_fit_;
  Once<Library> library_;
};

/// Remembers the samples of recent blocks, and makes a BlockLibrary for each block. Only one thread
/// at a time may use it.
class LibraryLearner {
 public:
  explicit LibraryLearner(bool exhaustive);

  /// Takes the blocks of the whole input, in order.
  void add(const std::shared_ptr<ReadBlock>& block);

  /// The library of the second to last block that was added, or of the last block if `at_the_end`
  /// of the input.
  std::shared_ptr<BlockLibrary> library(bool at_the_end) const;

 private:
  std::uint64_t dense_fragments_;
  BlockSamples usual_;
  BlockSamples larger_;
};

}  // namespace gpualign
