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

  /// Nothing if a mate's place is in doubt, or if no library has mates so far apart.
  static std::optional<InsertSample> of(const AlignmentRecord& first,
                                        const AlignmentRecord& second);
};

/// Finds the modes of these inserts, which are in the order of the input. Too few give the default.
Library fit_library(std::span<const InsertSample> samples);

}  // namespace gpualign
