#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "align/input/alignment_decoder.hpp"

struct hFILE;
struct sam_hdr_t;

namespace gpualign {

/// Decodes CRAM through htslib. It uses no reference but the one that it is given, or one that is
/// embedded in the file. htslib reads only from a descriptor, so CRAM from a pipe is first copied
/// to a temporary file.
class CramDecoder final : public AlignmentDecoder {
 public:
  /// `start` is the start of a file, after gzip is removed. The fifth byte is the major version.
  static bool recognises(std::string_view start) {
    return start.starts_with("CRAM") && start.size() > 4 && start[4] >= 1 && start[4] <= 4;
  }

  explicit CramDecoder(LineReader& file);

  std::string_view format() const override { return "CRAM"; }
  std::string_view header() const override { return header_text_; }
  std::optional<ReadFields> next(LineReader& file) override;
  std::optional<double> progress(const LineReader& file) const override;
  void set_reference(const GiveReference& give) override;

 private:
  hFILE* stream_ = nullptr;  ///< owned by `file_`
  std::uint64_t size_ = 0;
  std::shared_ptr<htsFile> file_;
  std::shared_ptr<sam_hdr_t> header_;
  std::string header_text_;
  std::shared_ptr<bam1_t> record_;
};

}  // namespace gpualign
