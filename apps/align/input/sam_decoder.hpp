#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "align/input/alignment_decoder.hpp"

struct sam_hdr_t;

namespace gpualign {

/// Decodes SAM, with or without a header.
class SamDecoder final : public AlignmentDecoder {
 public:
  /// `start` is the start of a file, after gzip is removed.
  static bool recognises(std::string_view start);

  SamDecoder(LineReader& file, std::size_t max_bases);

  std::string_view format() const override { return "SAM"; }
  std::string_view header() const override { return header_; }
  std::optional<ReadFields> next(LineReader& file) override;

 private:
  std::size_t max_line_bytes_;
  std::string header_;
  std::string line_;
  std::uint64_t records_ = 0;
  std::shared_ptr<sam_hdr_t> no_contigs_;
  std::shared_ptr<bam1_t> record_;
};

}  // namespace gpualign
