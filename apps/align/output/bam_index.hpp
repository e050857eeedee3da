#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "align/files/scratch_file.hpp"
#include "align/index/reference.hpp"

struct hts_idx_t;

namespace gpualign {

inline constexpr std::array<std::string_view, 3> kIndexEndings{".bai", ".csi", ".crai"};

/// The index of a sorted file, which belongs beside it.
struct SortedFileIndex {
  std::string ending;  ///< one of kIndexEndings, which is added to the file's name
  std::string bytes;
};

/// Builds the index of a sorted BAM file while the file is written.
class BamIndex {
 public:
  /// The index is BAI, unless CSI is wanted or a contig is too long for BAI. The records start at
  /// `header_bytes` in the file.
  BamIndex(std::span<const Contig> contigs, std::uint64_t header_bytes, bool wants_csi);

  /// Takes the next records, with the result of `bgzf_blocks` for them.
  void add(std::string_view records, std::string_view blocks);

  /// htslib saves an index only to a path, so this needs an empty file.
  SortedFileIndex finish(const ScratchFile& scratch);

 private:
  std::uint64_t file_bytes_;
  std::shared_ptr<hts_idx_t> index_;
};

}  // namespace gpualign
