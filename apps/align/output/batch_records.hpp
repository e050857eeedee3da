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
  std::uint64_t lost_modifications = 0;  ///< reads whose MM or ML tags do not fit their bases

  Tally& operator+=(const Tally& other) {
    reads += other.reads;
    mapped += other.mapped;
    proper += other.proper;
    lost_modifications += other.lost_modifications;
    return *this;
  }
};

/// The alignment records of one batch, looked up by read. It writes them as SAM or PAF, counts
/// them, and samples their insert sizes.
class BatchRecords {
 public:
  /// `read_group` is an ID, and must outlive this object.
  BatchRecords(const Context& context, std::string_view read_group)
      : context_(context), writer_(context, read_group) {}

  /// `all` has a primary record for each mapped read, in any order of reads. Each is followed by
  /// the read's supplementary records and then by its other placements. The records must stay valid
  /// while this object is used.
  void assign(std::span<const AlignmentRecord> all);

  std::span<const AlignmentRecord> all() const { return all_; }
  /// Returns null if the read is unmapped.
  const AlignmentRecord* primary_of(ReadIndex read) const { return records_[read]; }
  const Context& context() const { return context_; }

  /// Appends an insert size sample for each pair whose mates were both placed with confidence.
  void add_insert_samples(std::vector<InsertSample>& samples) const;
  Tally tally() const;
  void write(TextBuffer& text);

 private:
  template <class Visit>
  void for_each_mapped_pair(Visit visit) const;

  const Context& context_;
  RecordWriter writer_;
  std::span<const AlignmentRecord> all_;
  std::vector<const AlignmentRecord*> records_;  ///< each read's primary record; null if unmapped
};

}  // namespace gpualign
