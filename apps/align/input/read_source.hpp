#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "align/input/interleaved.hpp"
#include "align/input/limits.hpp"
#include "align/input/read_batch.hpp"
#include "align/input/record_reader.hpp"

namespace gpualign {

/// Streams single or paired reads from FASTQ, FASTA or BAM. A fragment is one read, or one pair.
/// One thread at a time may use it, and none after it has thrown.
class ReadSource {
 public:
  /// "-" is standard input. `buffer_bytes` never changes the result. Reads from BAM always keep
  /// their tags, and a BAM file with no `mates` file is taken as interleaved.
  ReadSource(const std::string& reads, const std::optional<std::string>& mates,
             std::size_t buffer_bytes = kInputBufferBytes, ReadManner manner = {},
             std::size_t longest_read = kMaxReadLength);

  bool paired() const { return files_.size() == 2 || manner_.interleaved; }

  /// The @RG lines of a BAM file.
  std::string read_groups() const { return files_[0].bam() ? files_[0].bam()->read_groups() : ""; }

  /// After this call, `next` skips the fragments of other shards.
  void keep_to(Shard shard) { shard_ = shard; }

  /// Fills `batch` with the text of at least one fragment, or returns false at the end of the
  /// input. It stops when the batch has `max_fragments`, or when its bases, its qualities and a
  /// sixteenth of its titles reach `max_bytes`. This is the serial part of reading, and
  /// `ReadBatch::parse` does the rest.
  bool next(ReadBatch& batch, std::size_t max_fragments, std::size_t max_bytes);

  /// The fraction of the first file that has been read, or nullopt if its size is unknown.
  std::optional<double> progress() const { return files_.front().file().progress(); }

  /// Warnings about the files. Call it after `next` has returned false.
  std::vector<std::string> warnings() const;

 private:
  bool append_fragment(ReadBatch& batch);
  bool append_interleaved(ReadBatch& batch);

  std::vector<RecordReader> files_;
  ReadManner manner_;
  bool expects_pairs_;  ///< -p was given
  Shard shard_;
  Interleaved interleaved_;
  std::uint64_t fragments_ = 0;
};

}  // namespace gpualign
