// Estimates a library's insert size distribution from confidently mapped pairs.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "align/batch/library.hpp"

namespace gpualign {

/// A pair whose mates were both placed with confidence.
struct InsertSample {
  Insert insert;
  Position begin;  ///< the lower of the two 5' ends

  /// Returns nullopt if a mate has a low MAPQ, or if the mates are on different contigs or farther
  /// apart than in any library.
  static std::optional<InsertSample> of(const AlignmentRecord& first,
                                        const AlignmentRecord& second);
};

/// Finds the modes of these inserts, which are in the order of the input. Returns the default
/// library if there are too few.
Library fit_library(std::span<const InsertSample> samples);

}  // namespace gpualign
