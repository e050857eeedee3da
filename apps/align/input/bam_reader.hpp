#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "align/input/line_reader.hpp"
#include "align/input/record_text.hpp"

namespace gpualign {

/// What a record's flags say of its read. `either` is a mate that is not said to be first or last.
enum class MateFlags : std::uint8_t { single, first, last, either };

/// Frames a BAM file's reads as if they were FASTQ, with their tags for a comment. Of a file that
/// is aligned it takes the primary records, as they were sequenced.
class BamReader {
 public:
  static constexpr std::string_view kSignature = "BAM\1";

  /// Reads the header.
  BamReader(LineReader& bytes, std::size_t max_bases);

  /// Appends one read. `records` counts those that it passes over too. False at the end.
  /// Throws at a mate in a file that is sorted by position.
  bool next(LineReader& bytes, RecordText& text, std::uint64_t& records);

  /// Of the read that was appended last.
  MateFlags mate_flags() const { return mate_flags_; }

  /// The header's @RG lines.
  const std::string& read_groups() const { return read_groups_; }

 private:
  bool read_block(LineReader& bytes);
  void append_read(RecordText& text);

  std::size_t max_bases_;
  std::string read_groups_;
  std::string block_;  ///< the next record; empty at the end
  bool is_sorted_by_position_ = false;
  MateFlags mate_flags_ = MateFlags::single;
};

}  // namespace gpualign
