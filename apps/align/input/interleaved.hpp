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
/// BAM each record's flags decide, and in text the names do.
class Interleaved {
 public:
  struct Record {
    RecordText text;
    std::uint64_t number = 0;        ///< in its file, from 1
    std::optional<MateFlags> flags;  ///< of BAM
  };

  /// One read, or two with the first mate first, or none at the end. They last until the next call.
  /// Throws if the two mates of a BAM file's pair turn out to lie apart.
  std::span<const Record> next(RecordReader& file);

  std::uint64_t pairs() const { return pairs_; }

  /// The number of BAM records that are flagged as paired, but have no mate beside them.
  std::uint64_t orphans() const { return orphans_; }

 private:
  bool look_ahead(RecordReader& file, std::size_t count);
  bool starts_with_pair(RecordReader& file);
  void note_orphan(const Record& record, const RecordReader& file);

  std::array<Record, 3> ahead_;
  std::size_t held_ = 0;   ///< of `ahead_`
  std::size_t given_ = 0;  ///< of those, by the last call
  std::string last_title_;
  std::uint64_t pairs_ = 0;
  std::uint64_t orphans_ = 0;
  std::unordered_map<std::string, MateFlags> first_orphans_;  ///< by name
};

}  // namespace gpualign
