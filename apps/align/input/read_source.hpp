#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "align/input/fragment_source.hpp"
#include "align/input/interleaved.hpp"
#include "align/input/limits.hpp"
#include "align/input/record_reader.hpp"

namespace gpualign {

/// Streams single or paired reads from FASTQ, FASTA, BAM, SAM or CRAM files.
class ReadSource final : public FragmentSource {
 public:
  /// "-" is standard input. `buffer_bytes` never changes the result. Reads from BAM, SAM and CRAM
  /// always keep their tags, and such a file with no `mates` file is taken as interleaved.
  ReadSource(const std::string& reads, const std::optional<std::string>& mates,
             std::size_t buffer_bytes = kInputBufferBytes, ReadOptions read_options = {},
             std::size_t longest_read = kMaxReadLength);

  bool keeps_comments() const { return read_options_.comments; }

  /// Call it before the first `next`. It calls `give` for each file of CRAM that lists contigs.
  void set_cram_reference(const GiveReference& give);

  bool is_cram() const {
    return files_[0].alignments() && files_[0].alignments()->decoder().format() == "CRAM";
  }

  /// The @RG lines of a BAM, SAM or CRAM file.
  std::string read_groups() const {
    return files_[0].alignments() ? files_[0].alignments()->read_groups() : "";
  }

  /// The fraction of the first file that has been read, or nullopt if its size is unknown.
  std::optional<double> progress() const override { return files_.front().progress(); }

  /// Warnings about the files. Call it after `next` has returned false.
  std::vector<std::string> warnings() const;

 private:
  bool append_fragment(ReadBatch& batch) override;
  bool append_interleaved(ReadBatch& batch);

  std::vector<RecordReader> files_;
  bool expects_pairs_;  ///< -p was given
  Interleaved interleaved_;
};

}  // namespace gpualign
