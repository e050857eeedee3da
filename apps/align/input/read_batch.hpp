// Reads in memory. A fragment is a single read or a pair, and a title is the header line of a FASTA
// or FASTQ record: a name and an optional comment.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "align/input/letters.hpp"
#include "align/input/record_reader.hpp"
#include "align/input/shard.hpp"

namespace gpualign {

/// How a read's name is derived from the first word of its title.
enum class Naming : std::uint8_t {
  fragment,       ///< the word without a mate's suffix, such as /1
  whole_for_sam,  ///< the whole word, unless the read is one of a pair
  whole,          ///< the whole word, even if SAM could not hold it
};

/// Options for how the records of a file become reads.
struct ReadOptions {
  bool interleaved = false;  ///< neighbours whose names match are mates
  bool comments = false;     ///< keep each title's comment
  Alphabet alphabet = Alphabet::dna;
  Naming naming = Naming::fragment;
};

/// One read, in the memory of its batch. `kReadPadding` bytes past the end of `bases` and of
/// `qualities` are readable; what they hold is unspecified.
struct Read {
  std::string_view name;       ///< Without a comment. See `Naming`.
  std::string_view bases;      ///< Upper-case IUPAC codes, with T for U.
  std::string_view qualities;  ///< Empty for FASTA.
  std::string_view comment;    ///< Empty unless `ReadOptions::comments` is set.

  /// Whether this is a placeholder, with no name and no bases. In interleaved input, a single read
  /// gets a placeholder as its mate.
  bool is_absent() const { return name.empty() && bases.empty(); }
};

/// A view of reads whose memory belongs to another object, such as a ReadBatch.
struct Reads {
  std::span<const Read> all;  ///< Mates are interleaved: 2k and 2k + 1.
  std::string_view bases;     ///< The bases of all the reads, end to end.
  bool paired = false;
  std::uint64_t first_fragment = 0;  ///< the number of reads, or pairs, in the input before these
  std::uint32_t stride = 1;  ///< the step between input numbers of consecutive fragments here

  std::uint64_t number_of(std::size_t fragment) const { return first_fragment + fragment * stride; }
  std::size_t fragments() const { return paired ? all.size() / 2 : all.size(); }

  /// Removes the first `count` fragments, or all if there are fewer, and returns them.
  Reads take(std::size_t count);
};

/// Consecutive fragments of a FragmentSource. A batch that is reused allocates nothing once its
/// buffers have grown. Its reads stay valid, also across a move, until it is filled again.
class ReadBatch {
 public:
  ReadBatch() = default;
  ReadBatch(ReadBatch&&) = default;
  ReadBatch& operator=(ReadBatch&&) = default;

  /// Validates and normalises the records in place, and throws at the first faulty one. It does not
  /// touch the source, so batches can be parsed in parallel. A second call changes nothing.
  void parse();

  /// The result of parse(). Mates are interleaved: 2k and 2k + 1.
  std::span<const Read> reads() const { return reads_; }

  Reads view() const {
    const std::string_view bases(text_.bases.data(), ends_.empty() ? 0 : ends_.back().bases);
    return {reads_, bases, paired(), first_fragment_, stride_};
  }

  /// The number of reads or pairs. It is valid before parse() too.
  std::size_t fragments() const { return ends_.size() / (paired() ? 2 : 1); }

  // A FragmentSource fills the batch with these.

  /// `origins` names the file of each read of a fragment. `from` is the next fragment's number.
  void reset(const std::vector<std::string>& origins, std::uint64_t from, Shard shard,
             ReadOptions read_options);
  /// Appends the file's next record, or returns false at its end.
  bool append(RecordReader& file);
  /// `record` is its number in its file, from 1, or 0 for an absent mate.
  void append(const RecordText& text, std::uint64_t record);
  void drop_last(std::size_t records = 1);
  std::size_t bytes() const;

 private:
  /// Where a record's fields end in `text_`. They begin where those of the record before end.
  struct Ends {
    std::size_t title = 0;
    std::size_t bases = 0;
    std::size_t qualities = 0;
    std::uint64_t record = 0;  ///< its number in its file, from 1; 0 for an absent mate
  };

  bool paired() const { return file_names_.size() == 2; }

  std::string_view title_of(std::size_t index) const;
  std::string_view name_of(std::size_t index) const;
  std::string_view checked_name(std::size_t index) const;
  [[noreturn]] void refuse(std::size_t index, std::string_view title, std::string_view cause) const;

  RecordText text_;
  std::vector<Ends> ends_;
  std::vector<Read> reads_;
  std::vector<std::string> file_names_;  ///< One for each read of a fragment.
  std::uint64_t first_fragment_ = 0;
  std::uint32_t stride_ = 1;
  ReadOptions read_options_;
};

}  // namespace gpualign
