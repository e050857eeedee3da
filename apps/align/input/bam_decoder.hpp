#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "align/input/alignment_decoder.hpp"

namespace gpualign {

class BamDecoder final : public AlignmentDecoder {
 public:
  struct Contig {
    std::string name;
    std::size_t length;
  };

  /// `start` is the start of a file, after gzip is removed.
  static bool recognises(std::string_view start) { return start.starts_with(kSignature); }

  BamDecoder(LineReader& file, std::size_t max_bases);

  std::string_view format() const override { return "BAM"; }
  std::string_view header() const override { return header_.c_str(); }
  std::optional<ReadFields> next(LineReader& file) override;

  const std::vector<Contig>& contigs() const { return contigs_; }

  /// All the bytes of the record that `next` returned last, starting with their count.
  std::string_view record() const { return record_; }

 private:
  static constexpr std::string_view kSignature = "BAM\1";

  std::size_t max_bases_;
  std::string header_;  ///< may be padded with null bytes
  std::vector<Contig> contigs_;
  std::string record_;
};

}  // namespace gpualign
