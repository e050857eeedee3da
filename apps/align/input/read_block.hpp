#pragma once

#include <optional>

#include "align/input/read_batch.hpp"

namespace gpualign {

/// Consecutive fragments (reads or pairs) of the input. Several threads may share a block, and each
/// parses the fragments that it needs.
struct ReadBlock {
  ReadBatch text;

  /// The fraction of the input that had been read at the end of this block, or nullopt if the
  /// input's size is unknown.
  std::optional<double> done;

  RawReads reads() const { return text.raw(); }
};

}  // namespace gpualign
