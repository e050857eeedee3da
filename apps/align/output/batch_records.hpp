#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "align/batch/context.hpp"
#include "align/output/records.hpp"
#include "align/pairing/library_fit.hpp"

namespace gpualign {

/// Counts of reads.
struct Tally {
  std::uint64_t reads = 0;
  std::uint64_t mapped = 0;
  std::uint64_t proper = 0;
  std::uint64_t lost_modifications = 0;  ///< came with MM or ML tags that do not fit them

  Tally& operator+=(const Tally& other) {
    reads += other.reads;
    mapped += other.mapped;
    proper += other.proper;
    lost_modifications += other.lost_modifications;
    return *this;
  }
};

/// What became of each read of a context's batch.
class BatchRecords {
 public:
  /// The read group's ID must outlive it.
  BatchRecords(const Context& context, std::string_view read_group)
      : context_(context), writer_(context, read_group) {}

  /// One for each mapped read, with its parts and others, in any order. They must stay while it is
  /// asked about them.
  void assign(std::span<const AlignmentRecord> all);

  std::span<const AlignmentRecord> all() const { return all_; }
  const Context& context() const { return context_; }

  /// Of the pairs whose mates were both placed with confidence.
  void add_insert_samples(std::vector<InsertSample>& samples) const;
  Tally tally() const;
  void write(TextBuffer& text);

 private:
  template <class Visit>
  void for_each_mapped_pair(Visit visit) const;

  const Context& context_;
  RecordWriter writer_;
  std::span<const AlignmentRecord> all_;
  std::vector<const AlignmentRecord*> records_;  ///< by read; null if it is unmapped
};

}  // namespace gpualign
