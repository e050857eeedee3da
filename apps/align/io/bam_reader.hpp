#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "align/io/line_reader.hpp"
#include "align/io/record_text.hpp"

namespace gpualign {

/// Frames a BAM file's reads as if they were FASTQ, with their tags for a comment. Of a file that
/// is aligned it takes the primary records, as they were sequenced.
class BamReader {
 public:
  static constexpr std::string_view kSignature = "BAM\1";

  /// Reads the header. Throws at pairs that are sorted by position.
  explicit BamReader(LineReader& bytes);

  /// Appends one read. `records` counts those that it passes over too. False at the end.
  bool next(LineReader& bytes, RecordText& text, std::uint64_t& records);

  /// The header's @RG lines.
  const std::string& read_groups() const { return read_groups_; }

 private:
  bool read_block(LineReader& bytes);
  void append_read(RecordText& text);

  std::string read_groups_;
  std::string block_;        ///< the next record; empty at the end
  std::string second_mate_;  ///< the name of the last read, if it was one
};

}  // namespace gpualign
