#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "align/input/alignment_decoder.hpp"
#include "align/input/record_text.hpp"

namespace gpualign {

/// Which mate a record's flags say that it is. `either` is a paired read whose flags do not say
/// whether it is first or last.
enum class MateFlags : std::uint8_t { single, first, last, either };

/// Reads the records of BAM, SAM or CRAM as if they were FASTQ, with the tags as the title's
/// comment. From an aligned file it takes only the primary records, and restores the strand that
/// was sequenced.
class AlignmentReader {
 public:
  /// Reads the header. Returns nullopt, and consumes nothing, if the file has another format.
  static std::optional<AlignmentReader> open(LineReader& file, std::size_t max_bases);

  /// Appends one read to `text`, or returns false at the end of the file. Adds the number of
  /// records read, including skipped ones, to `records`. Throws at a paired read in a file that is
  /// sorted by position.
  bool next(LineReader& file, RecordText& text, std::uint64_t& records);

  /// The mate flags of the read that `next` appended last.
  MateFlags mate_flags() const { return mate_flags_; }

  /// The header's @RG lines.
  const std::string& read_groups() const { return read_groups_; }

  AlignmentDecoder& decoder() const { return *decoder_; }

 private:
  AlignmentReader(std::unique_ptr<AlignmentDecoder> decoder, std::size_t max_bases);
  void append_read(const ReadFields& read, RecordText& text);

  std::unique_ptr<AlignmentDecoder> decoder_;
  std::size_t max_bases_;
  std::string read_groups_;
  bool is_sorted_by_position_ = false;
  MateFlags mate_flags_ = MateFlags::single;
};

}  // namespace gpualign
