#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "align/batch/options.hpp"
#include "align/files/output_pipe.hpp"

struct bam1_t;
struct htsFile;
struct sam_hdr_t;

namespace gpualign {

/// Takes records as text, and writes them in a format. Text is compressed if the output's name
/// ends in .gz.
class RecordFile {
 public:
  /// A batch's records in binary or compressed, if the format needs them so. It keeps its memory.
  class Encoded {
    friend class RecordFile;

    std::vector<std::shared_ptr<bam1_t>> records_;
    std::size_t count_ = 0;
    std::string line_;
    std::string compressed_;
  };

  /// It writes nothing before its first `write` or `finish`. The output must outlive it.
  RecordFile(OutputFile& output, Format format, std::string header);
  RecordFile(const RecordFile&) = delete;
  RecordFile& operator=(const RecordFile&) = delete;

  /// One that was not finished gets no end marker.
  ~RecordFile();

  /// On any number of threads at once.
  void encode(std::string_view text, Encoded& encoded) const;

  void write(std::string_view text, const Encoded& encoded);

  /// The caller then commits the output.
  void finish();

 private:
  void start();

  OutputFile& output_;
  const Format format_;
  const bool compresses_text_;
  const std::string header_text_;
  std::shared_ptr<sam_hdr_t> header_;  ///< null for a format of text
  bool started_ = false;
  std::optional<OutputPipe> pipe_;
  htsFile* file_ = nullptr;
};

}  // namespace gpualign
