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
  /// "-" is standard input. `buffer_bytes` never changes the result. BAM keeps its tags, and
  /// alone it is interleaved.
  ReadSource(const std::string& reads, const std::optional<std::string>& mates,
             std::size_t buffer_bytes = kInputBufferBytes, ReadManner manner = {},
             std::size_t longest_read = kMaxReadLength);

  bool paired() const { return files_.size() == 2 || manner_.interleaved; }

  /// The @RG lines of a BAM file.
  std::string read_groups() const { return files_[0].bam() ? files_[0].bam()->read_groups() : ""; }

  /// From here on, the fragments of other shards are framed and passed over.
  void keep_to(Shard shard) { shard_ = shard; }

  /// The serial half of reading: frames fragments, at least one, until `batch` has
  /// `max_fragments`, or its bases, its qualities and a sixteenth of its titles reach `max_bytes`.
  /// False at the end.
  bool next(ReadBatch& batch, std::size_t max_fragments, std::size_t max_bytes);

  /// The share of the first file's stored bytes consumed, if its size is known.
  std::optional<double> progress() const { return files_.front().file().progress(); }

  /// What was odd about the files. Call it once they have ended.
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
