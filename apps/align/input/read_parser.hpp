#pragma once

#include <string>
#include <vector>

#include "align/input/raw_reads.hpp"
#include "align/input/reads.hpp"

namespace gpualign {

/// Validates and normalises reads. Once its buffers have grown, it allocates nothing.
class ReadParser {
 public:
  /// Throws at the first faulty record. The reads are valid, also across a move of the parser,
  /// until the next call. Only their bases are copied, so the raw text must last as long.
  Reads parse(const RawReads& raw);

 private:
  std::string bases_;
  std::vector<Read> reads_;
};

}  // namespace gpualign
