#pragma once

#include <optional>
#include <string>
#include <vector>

#include "align/input/once.hpp"
#include "align/input/read_batch.hpp"

namespace gpualign {

/// Consecutive fragments (reads or pairs) of the input. Several threads may share a block, and the
/// first that needs the reads parses them.
class ReadBlock {
 public:
  ReadBlock(ReadBatch framed, std::optional<double> done) : text_(std::move(framed)), done_(done) {}

  std::size_t fragments() const { return text_.fragments(); }

  /// The fraction of the input that had been read at the end of this block, or nullopt if the
  /// input's size is unknown.
  std::optional<double> done() const { return done_; }

  /// Returns the reads, which the first call parses. Throws at a faulty record.
  const Reads& reads() {
    return reads_.get([&] {
      text_.parse();
      return text_.view();
    });
  }

  /// Moves the batch out, so that its buffers can be reused.
  ReadBatch take_memory() { return std::move(text_); }

 private:
  ReadBatch text_;
  std::optional<double> done_;
  Once<Reads> reads_;
};

/// Selected fragments of one or more ReadBlocks, with their bases copied end to end. Names,
/// qualities and comments are not copied, so the blocks must outlive any use of the reads.
class GatheredReads {
 public:
  void clear();

  /// Fragments must be added in the order of the input.
  void add(const Reads& from, std::size_t fragment);

  /// Call it once, after the last `add`. `stride` is the step between the fragments' numbers.
  Reads view(std::uint32_t stride = 1);

 private:
  std::vector<Read> reads_;
  std::string bases_;
  bool paired_ = false;
  std::uint64_t first_fragment_ = 0;
};

}  // namespace gpualign
