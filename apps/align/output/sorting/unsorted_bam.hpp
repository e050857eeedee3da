#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "align/input/bam_decoder.hpp"
#include "align/output/bam_record.hpp"
#include "align/output/batch_records.hpp"

namespace gpualign {

/// Reads a BAM file in which all the records of a read, or of a pair, are next to each other.
class UnsortedBam {
 public:
  /// Throws unless the file is BAM, with these contigs. They must outlive this object.
  UnsortedBam(const std::string& path, std::span<const Contig> contigs);

  std::string_view header() const { return decoder_->header(); }
  std::optional<double> progress() const { return file_.progress(); }

  /// Appends the records of the next read or pair, and counts its reads. Returns false at the end
  /// of the file.
  bool append_fragment(TextBuffer& records, Tally& tally);

 private:
  void advance();
  [[noreturn]] void refuse(std::string_view name, std::string_view cause) const;

  LineReader file_;
  std::span<const Contig> contigs_;
  std::optional<BamDecoder> decoder_;
  std::optional<BamRecord> next_;
};

}  // namespace gpualign
