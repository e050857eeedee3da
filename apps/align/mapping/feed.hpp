// Deals out a job's reads in batches of any size. The input itself is always read in the same
// blocks, one ahead of those that are dealt out, since the library of a block of pairs is learned
// from the next block too.
#pragma once

#include <oneapi/tbb/concurrent_queue.h>

#include <exception>
#include <memory>
#include <optional>
#include <vector>

#include "align/input/fragment_source.hpp"
#include "align/pairing/library_learner.hpp"

namespace gpualign {

/// The reads of one batch. It keeps its memory, and must not outlive the feed that fills it.
class Portion {
 public:
  /// The reads stay valid until the next call, or the next filling.
  RawReads reads();

  /// The libraries of the blocks that its reads are from, if the feed learns libraries.
  std::optional<Libraries> libraries(const MapSample& map) const;

  std::optional<double> done() const;

 private:
  friend class Feed;

  /// The fragments of a block from `begin` on, and before `end`.
  struct Range {
    std::shared_ptr<ReadBlock> block;
    std::shared_ptr<BlockLibrary> library;
    std::size_t begin = 0;
    std::size_t end = 0;
    std::optional<double> done_before;  ///< the share of the input that lies before the block
  };

  std::vector<Range> ranges_;
  std::uint32_t step_ = 1;  ///< between the fragments that it takes of a range
  std::vector<RawRead> gathered_;
};

/// One thread at a time may use it.
class Feed {
 public:
  /// It reads the first block, and throws if that is faulty. The source must outlive it.
  Feed(FragmentSource& source, Shard shard, std::optional<LibraryLearner> learner);

  /// The first reads of the input, the same in every shard. Call it before `next`.
  Reads prefix() const;

  /// Gives the portion at most this many fragments of the shard. False at the end. A fault of the
  /// input is thrown once all the blocks before it have been dealt out. The portion spans at
  /// most `allowed_blocks`, or as many as these fragments would fill if they were short.
  bool next(Portion& portion, std::size_t fragments, std::size_t allowed_blocks = 1);

  /// The share of the input that has been dealt out, if its size is known.
  std::optional<double> done() const { return current_.done_before; }

 private:
  void read_ahead();
  bool advance();

  FragmentSource& source_;
  tbb::concurrent_queue<ReadBatch> spare_memory_;
  std::optional<LibraryLearner> learner_;
  Shard shard_;  ///< the part of the current block that is dealt out
  std::uint64_t fragments_passed_ = 0;
  Portion::Range current_;  ///< what is left of its block
  std::shared_ptr<ReadBlock> ahead_;
  std::exception_ptr fault_;  ///< the error, if any, that came in place of the block ahead
};

}  // namespace gpualign
