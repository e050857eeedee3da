// The sizes of a job's batches, and the features of its input by which it chooses a design.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <weft/core/features.hpp>

#include "align/input/reads.hpp"

namespace gpualign {

/// The number of reads, or pairs, at the start of the input from which the kind of reads and the
/// features are estimated. It does not depend on the batch size.
inline constexpr std::size_t kPrefix = 2048;

/// Reads or pairs in a batch. A batch must hold enough of the rare gapped reads to fill some SIMD
/// vectors, and still fit the cache. An exhaustive search fills vectors with far fewer reads.
inline constexpr std::size_t kMappingBatch = 4096;
inline constexpr std::size_t kExhaustiveBatch = 256;

/// The maximum bytes of FASTQ text in one batch of kMappingBatch reads or pairs.
inline constexpr std::size_t kBatchBytes = std::size_t{4} << 20;

/// A GPU's batch has this many reads, which gives each of an H100's resident threads one, or this
/// many bases if that takes fewer reads. In case the reads grow longer than those of the prefix, it
/// also spans at most kGpuBatchBlocks blocks of the input.
inline constexpr std::size_t kGpuBatchReads = std::size_t{1} << 18;
inline constexpr std::size_t kGpuBatchBases = std::size_t{80} << 20;
inline constexpr std::size_t kGpuBatchBlocks = kGpuBatchReads / kMappingBatch;

/// The reads, or pairs, in a GPU's batch, for an input that starts with these reads.
inline std::size_t gpu_batch_for(const Reads& prefix) {
  const std::size_t by_bases =
      kGpuBatchBases * prefix.fragments() / std::max<std::size_t>(prefix.bases.size(), 1);
  return std::clamp<std::size_t>(by_bases, 1, kGpuBatchReads / (prefix.paired ? 2 : 1));
}

inline std::size_t usual_batch(bool exhaustive) {
  return exhaustive ? kExhaustiveBatch : kMappingBatch;
}

inline weft::Features features_of(const Reads& prefix) {
  std::vector<std::size_t> lengths;
  for (const Read& read : prefix.all) {
    if (!read.is_absent()) lengths.push_back(read.bases.size());
  }
  weft::Features features = weft::Features::of(lengths);
  features.count.reset();  // the number of reads in a stream is known only at its end
  return features;
}

}  // namespace gpualign
