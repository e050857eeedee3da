// How a job cuts up its reads, and the features that it chooses its design by.
#pragma once

#include <cstddef>
#include <vector>

#include <weft/core/features.hpp>

#include "align/input/read_batch.hpp"

namespace gpualign {

/// The reads, or pairs, that stand for the whole input, whatever the size of the later batches.
inline constexpr std::size_t kPrefix = 2048;

/// A batch must hold enough of the rare gapped reads to fill some vectors, and still fit the cache.
/// An exhaustive search fills them with far fewer reads.
inline constexpr std::size_t kMappingBatch = 4096;
inline constexpr std::size_t kSearchBatch = 256;

/// The most FASTQ text in one batch of kMappingBatch reads or pairs.
inline constexpr std::size_t kBatchBytes = std::size_t{4} << 20;

inline std::size_t usual_batch(bool exhaustive) {
  return exhaustive ? kSearchBatch : kMappingBatch;
}

inline weft::Features features_of(const Reads& prefix) {
  std::vector<std::size_t> lengths;
  for (const Read& read : prefix.all) {
    if (!read.is_absent()) lengths.push_back(read.bases.size());
  }
  weft::Features features = weft::Features::of(lengths);
  features.count.reset();  // that of a stream is known only at its end
  return features;
}

}  // namespace gpualign
