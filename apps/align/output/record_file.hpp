#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "align/batch/options.hpp"
#include "align/files/parallel_writer.hpp"
#include "align/output/cram_writer.hpp"
#include "align/output/text_buffer.hpp"

namespace gpualign {

/// The format in which the records for a file are made. CRAM and sorted SAM are converted from BAM.
constexpr Format format_of_records(Format of_file, const OutputRequest& request) {
  return of_file == Format::cram || request.sorts ? Format::bam : of_file;
}

/// Writes records, as BatchRecords gives them, to the output. BAM is compressed, and so is a text
/// format if the output's name ends in .gz.
class RecordFile {
 public:
  /// `reference` is null for a format with no header. Nothing is written before the first `write`
  /// or `finish`. The output and the reference must outlive this object.
  RecordFile(OutputFile& output, Format format, const OutputRequest& request,
             const Reference* reference, std::string header, std::filesystem::path temp);

  /// Converts or compresses the records for `write`, if the file needs either. Any number of
  /// threads may call it at once.
  void encode(std::string_view records, std::string& encoded) const;

  /// Clears `records`. Other threads may still be writing them when it returns.
  void write(TextBuffer& records, std::string& encoded);

  /// Writes the end marker, and returns the index of sorted BAM or CRAM in a regular file. The
  /// caller must then call `OutputFile::commit`.
  std::optional<SortedFileIndex> finish();

 private:
  bool converts_to_sam() const { return format_ == Format::sam && request_.sorts; }
  std::string sam_of(std::string_view bam_records) const;
  void start();

  OutputFile& output_;
  ParallelWriter writer_{output_};
  const Format format_;
  const OutputRequest request_;
  const Reference* const reference_;
  const std::filesystem::path temp_;
  const bool compresses_;
  std::string header_text_;            ///< binary for BAM
  std::shared_ptr<sam_hdr_t> header_;  ///< null unless the records are made as BAM
  bool started_ = false;
  std::optional<BamIndex> index_;
  std::optional<CramWriter> cram_;
};

}  // namespace gpualign
