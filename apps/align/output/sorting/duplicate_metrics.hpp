#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace gpualign {

/// Counts of one library's records. Those of pairs count both reads.
struct DuplicateCounts {
  std::string library;
  std::uint64_t single = 0;  ///< mapped reads with no mapped mate
  std::uint64_t paired = 0;
  std::uint64_t not_primary = 0;
  std::uint64_t unmapped = 0;
  std::uint64_t single_duplicates = 0;
  std::uint64_t paired_duplicates = 0;
  std::uint64_t paired_optical = 0;
};

/// Returns the counts as a metrics file of Picard's MarkDuplicates, which MultiQC reads. It takes
/// the sample's name from `file`.
std::string duplicate_metrics(std::span<const DuplicateCounts> libraries, std::string_view file);

}  // namespace gpualign
