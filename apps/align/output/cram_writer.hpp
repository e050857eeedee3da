#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "align/files/output_pipe.hpp"
#include "align/index/cram_reference.hpp"
#include "align/output/bam_index.hpp"
#include "align/output/output_request.hpp"

struct sam_hdr_t;

namespace gpualign {

/// Writes CRAM 3.0 through htslib, which stores each read as its differences from the reference.
class CramWriter {
 public:
  /// Writes the header, after adding each contig's checksum to it. `temp` is the folder for a copy
  /// of the reference.
  CramWriter(OutputFile& output, std::shared_ptr<sam_hdr_t> header, const Reference& reference,
             const OutputRequest& request, const std::filesystem::path& temp);
  CramWriter(const CramWriter&) = delete;
  CramWriter& operator=(const CramWriter&) = delete;

  /// If `finish` was not called, the file gets no end marker, so that it does not look complete.
  ~CramWriter();

  void write(std::string_view bam_records);

  /// Returns the index if the records are sorted, and the output is a regular file.
  std::optional<SortedFileIndex> finish();

 private:
  void open(const OutputRequest& request);
  void abandon();

  const std::shared_ptr<sam_hdr_t> header_;
  const CramReference reference_;
  std::optional<ScratchFile> index_;
  std::string index_path_;  ///< htslib keeps a pointer to it
  OutputPipe pipe_;
  htsFile* file_ = nullptr;
};

}  // namespace gpualign
