#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>

#include "align/input/record_reader.hpp"

namespace gpualign {

/// Finds the pairs in a file whose mates are neighbours, and which may hold single reads too. In
/// BAM each record's flags decide, and in FASTQ and FASTA the names do.
class Interleaved {
 public:
  struct Record {
    RecordText text;
    std::uint64_t number = 0;        ///< the record's number in its file, from 1
    std::optional<MateFlags> flags;  ///< nullopt unless the file is BAM
  };

  /// Returns a single read, a pair with its first mate first, or an empty span at the end of the
  /// file. The records are valid until the next call. Throws if the mates of a pair in BAM turn out
  /// not to be adjacent.
  std::span<const Record> next(RecordReader& file);

  std::uint64_t pairs() const { return pairs_; }

  /// The number of BAM records that are flagged as paired, but have no mate beside them.
  std::uint64_t orphans() const { return orphans_; }

 private:
  bool look_ahead(RecordReader& file, std::size_t count);
  bool starts_with_pair(RecordReader& file);
  void note_orphan(const Record& record, const RecordReader& file);

  std::array<Record, 3> ahead_;
  std::size_t held_ = 0;   ///< the number of records in `ahead_`
  std::size_t given_ = 0;  ///< how many of them the last call of `next` returned
  std::string last_title_;
  std::uint64_t pairs_ = 0;
  std::uint64_t orphans_ = 0;
  std::unordered_map<std::string, MateFlags> first_orphans_;  ///< keyed by read name
};

}  // namespace gpualign
