#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "align/input/alignment_reader.hpp"
#include "align/input/input_file.hpp"
#include "align/input/line_reader.hpp"
#include "align/input/raw_reads.hpp"

namespace gpualign {

/// The first bytes of a saved index (.gix).
inline constexpr std::string_view kIndexSignature = "\x89GIX\r\n\x1A\n";

/// The first bytes of a saved protein database.
inline constexpr std::string_view kProteinFileSignature = "\x89GIP\r\n\x1A\n";

/// Splits FASTA, FASTQ, BAM, SAM or CRAM into records, each with a title (its name and comment),
/// bases and qualities. It checks their structure and leaves their letters to the caller, who may
/// check them on another thread.
class RecordReader {
 public:
  /// Throws if the file is not empty and has none of those formats. The message says what the file
  /// looks like.
  RecordReader(InputFile file, std::size_t max_bases, std::size_t buffer_bytes);

  /// Appends one record to `text`. Returns false at the end of the file.
  bool next(RecordText& text);

  /// Points `read` at the next record's fields in `chunk()`, without touching its text. That works
  /// for a record that is not wrapped, and lies within one chunk. For any other it returns false,
  /// and leaves the record to `next`.
  bool take_framed(RawRead& read);
  const std::shared_ptr<TextChunk>& chunk() const { return lines_.chunk(); }

  /// After this call, FASTA or FASTQ in BGZF is accepted without its end block, if it ends on a
  /// whole record.
  void allow_missing_end_block() {
    if (!alignments_) lines_.allow_missing_end_block();
  }

  bool is_fastq() const { return marker_ == '@'; }
  const std::optional<AlignmentReader>& alignments() const { return alignments_; }
  std::uint64_t records() const { return records_; }
  std::optional<double> progress() const {
    return alignments_ ? alignments_->decoder().progress(lines_) : lines_.progress();
  }
  const InputFile& file() const { return lines_.file(); }

 private:
  std::string_view read_title(std::string& titles);
  std::size_t read_bases(std::string& bases, std::string_view title);
  void read_separator(std::string_view title);
  void read_qualities(std::string& qualities, std::size_t length, std::string_view title);
  [[noreturn]] void refuse(std::string_view title, std::string_view cause) const;

  LineReader lines_;
  std::optional<AlignmentReader> alignments_;
  std::size_t max_bases_;
  char marker_ = '>';  ///< The first byte of every record of this file: '>' or '@'.
  std::uint64_t records_ = 0;
  std::string separator_;  ///< The latest '+' line, kept to reuse its memory.
};

/// A title without its comment.
std::string_view first_word(std::string_view title);

/// A message about one record, counted from 1: "FILE: record 7 ('NAME'): CAUSE".
std::string about_record(std::string_view file, std::uint64_t number, std::string_view title,
                         std::string_view cause);

}  // namespace gpualign
