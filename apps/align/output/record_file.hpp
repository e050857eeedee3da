#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "align/batch/options.hpp"
#include "align/files/output_pipe.hpp"
#include "align/files/parallel_writer.hpp"
#include "align/output/text_buffer.hpp"

struct bam1_t;
struct htsFile;
struct sam_hdr_t;

namespace gpualign {

/// Writes records, as BatchRecords gives them, to the output. BAM is compressed, and so is a text
/// format if the output's name ends in .gz. For CRAM, htslib converts the records from SAM.
class RecordFile {
 public:
  /// One batch's records as htslib's structures or compressed, if the output needs either. Reusing
  /// the object reuses its buffers.
  class Encoded {
    friend class RecordFile;

    std::vector<std::shared_ptr<bam1_t>> records_;
    std::size_t count_ = 0;
    std::string line_;
    std::string compressed_;
  };

  /// Nothing is written before the first `write` or `finish`. `output` must outlive this object.
  RecordFile(OutputFile& output, Format format, std::string header);
  RecordFile(const RecordFile&) = delete;
  RecordFile& operator=(const RecordFile&) = delete;

  /// If `finish` was not called, the file gets no end marker, so that it does not look complete.
  ~RecordFile();

  /// Converts or compresses `text` for `write`. Any number of threads may call it at once.
  void encode(std::string_view text, Encoded& encoded) const;

  /// Clears `text`. Other threads may still be writing the records when it returns.
  void write(TextBuffer& text, Encoded& encoded);

  /// Writes the end marker. The caller must then call `OutputFile::commit`.
  void finish();

 private:
  void start();

  OutputFile& output_;
  ParallelWriter writer_{output_};
  const Format format_;
  const bool compresses_text_;
  std::string header_text_;            ///< binary for BAM
  std::shared_ptr<sam_hdr_t> header_;  ///< null unless the format is CRAM
  bool started_ = false;
  std::optional<OutputPipe> pipe_;
  htsFile* file_ = nullptr;
};

}  // namespace gpualign
