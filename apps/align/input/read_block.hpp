#pragma once

#include <optional>
#include <string>
#include <vector>

#include "align/input/once.hpp"
#include "align/input/read_batch.hpp"

namespace gpualign {

/// Consecutive fragments of the input, which several threads may use.
class ReadBlock {
 public:
  ReadBlock(ReadBatch framed, std::optional<double> done) : text_(std::move(framed)), done_(done) {}

  std::size_t fragments() const { return text_.fragments(); }

  /// The share of the input that ends with this block, if its size is known.
  std::optional<double> done() const { return done_; }

  /// Parses them at the first call. Throws at a faulty record.
  const Reads& reads() {
    return reads_.get([&] {
      text_.parse();
      return text_.view();
    });
  }

  ReadBatch take_memory() { return std::move(text_); }

 private:
  ReadBatch text_;
  std::optional<double> done_;
  Once<Reads> reads_;
};

/// Some fragments of one or more blocks, with their bases copied end to end. The blocks must
/// outlive its use, since they hold all else.
class GatheredReads {
 public:
  void clear();

  /// Fragments are added in the order of the input.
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
