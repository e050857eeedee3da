// The `format_records` kernel, with which a GPU writes the records of the reads that it has mapped.
// The shipped designs do not name it: a Mapper appends it to its design.
#pragma once

#include <cstdint>
#include <string_view>

#include <weft/core/registry.hpp>
#include <weft/pipeline/columns.hpp>

namespace gpualign {

/// It takes AlignmentRecords, and emits the bytes of SAM or BAM records in the order of the reads.
inline constexpr std::string_view kFormatKernel = "format_records";

/// What the kernel tells the host of a read.
struct FormattedRead {
  static constexpr std::uint64_t kMaxBytes = UINT64_MAX >> 2;

  std::uint64_t bytes : 62;  ///< of its records; 0 only for an absent mate
  std::uint64_t is_mapped : 1;
  std::uint64_t is_proper : 1;
};

struct Formatted : weft::Buffer<FormattedRead, "formatted"> {};

/// Does nothing if the registry has the kernel already.
void add_format_kernel(weft::Registry& registry);

/// Lets the kernel run on a GPU. Only a build with CUDA defines it.
void add_gpu_format(weft::Registry& registry);

}  // namespace gpualign
