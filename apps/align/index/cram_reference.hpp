#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "align/files/scratch_file.hpp"
#include "align/index/reference.hpp"

struct htsFile;

namespace gpualign {

/// A temporary copy of a reference, for reading or writing CRAM. htslib takes one only as a file.
class CramReference {
 public:
  CramReference(const Reference& reference, const std::filesystem::path& temp);

  /// Each contig's MD5, in hexadecimal.
  std::span<const std::string> checksums() const { return checksums_; }

  /// The file keeps the copy open for as long as it needs it.
  void give_to(htsFile& file) const;

 private:
  ScratchFile bases_;
  ScratchFile contigs_;  ///< the .fai index of `bases_`
  std::vector<std::string> checksums_;
};

}  // namespace gpualign
