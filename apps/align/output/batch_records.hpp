#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "align/batch/context.hpp"
#include "align/output/format_kernel.hpp"
#include "align/output/tags.hpp"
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
  bool operator==(const Tally&) const = default;
};

/// The results of one batch. It writes them as SAM, BAM or PAF, and counts them. They are either
/// alignment records, which it also looks up by read, or the output that a GPU has made of them.
class BatchRecords {
 public:
  explicit BatchRecords(const Context& context)
      : context_(context), tags_(context.options.format, !context.read_group.empty()) {}

  /// `all` has a primary record for each mapped read, in any order of reads. Each is followed by
  /// the read's supplementary records and then by its other placements. The records must stay valid
  /// while this object is used.
  void assign(std::span<const AlignmentRecord> all);

  /// Takes the outputs of FormatRecords, which must stay valid likewise. Only `write` and `tally`
  /// may then be called. If the output has an owner, `write` can share it in place of a copy.
  void assign(std::span<const char> output, std::span<const FormattedRead> reads,
              const std::shared_ptr<const void>& owner_of_output = nullptr);

  std::span<const AlignmentRecord> all() const { return all_; }
  /// Returns null if the read is unmapped.
  const AlignmentRecord* primary_of(ReadIndex read) const { return records_[read]; }
  const Context& context() const { return context_; }

  /// Appends each pair's insert size, or nullopt unless both its mates were placed with confidence.
  void add_insert_samples(std::vector<std::optional<InsertSample>>& samples) const;

  /// Lost modifications are counted only once the whole batch has been written.
  Tally tally() const;

  /// Appends the records of all fragments. BAM is not compressed, and CRAM is written as SAM.
  void write(TextBuffer& text);
  /// The same for `count` fragments from number `first` of the batch on.
  void write(TextBuffer& text, std::size_t first, std::size_t count);

 private:
  template <class Visit>
  void for_each_mapped_pair(Visit visit) const;

  /// Returns how many of the reads lost their base modifications.
  std::size_t write_reads(TextBuffer& text, std::size_t begin, std::size_t end);

  const Context& context_;
  std::span<const AlignmentRecord> all_;
  std::vector<const AlignmentRecord*> records_;  ///< each read's primary record; null if unmapped

  std::string_view output_;
  std::weak_ptr<const void> owner_of_output_;
  std::span<const FormattedRead> formatted_;  ///< empty unless a GPU has written the records

  ReadTags tags_;
  weft::HostScratch scratch_;
  std::size_t lost_modifications_ = 0;
};

}  // namespace gpualign
