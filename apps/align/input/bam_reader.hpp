#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "align/input/line_reader.hpp"
#include "align/input/record_text.hpp"

namespace gpualign {

/// Which mate a BAM record's flags say that it is. `either` is a paired read whose flags do not say
/// whether it is first or last.
enum class MateFlags : std::uint8_t { single, first, last, either };

/// Reads the records of a BAM file as if they were FASTQ, with the tags as the title's comment.
/// From an aligned file it takes only the primary records, and restores the strand that was
/// sequenced.
class BamReader {
 public:
  static constexpr std::string_view kSignature = "BAM\1";

  /// Reads the header.
  BamReader(LineReader& bytes, std::size_t max_bases);

  /// Appends one read to `text`, or returns false at the end of the file. Adds the number of
  /// records read, including skipped ones, to `records`. Throws at a paired read in a file that is
  /// sorted by position.
  bool next(LineReader& bytes, RecordText& text, std::uint64_t& records);

  /// The mate flags of the read that `next` appended last.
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
