#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "align/output/record_file.hpp"
#include "align/output/sorting/duplicate_finder.hpp"

namespace gpualign {

/// Sorts BAM records as `samtools sort` does: by contig, position and strand, with those that have
/// no contig last. Records that tie keep their order. It may mark duplicates too.
class RecordSorter {
 public:
  /// `memory` is the most bytes for the records and their signatures. `header` is that of SAM.
  RecordSorter(const Reference& reference, std::string_view header, const OutputRequest& request,
               std::size_t memory, const std::filesystem::path& temp);

  /// Does the part of the work on a batch that any number of threads may do at once.
  void prepare(std::string_view bam_records, DuplicateFinder::Signatures& signatures) const {
    if (duplicates_) duplicates_->sign(bam_records, signatures);
  }

  /// Call it for each batch, in order.
  void add(std::string_view bam_records, const DuplicateFinder::Signatures& signatures);

  /// Writes all the records, on the threads of the current oneTBB arena. `advance` is told what
  /// fraction is done.
  void write_to(RecordFile& file, const std::function<void(double)>& advance);

  /// Valid after `write_to`. It is empty unless duplicates are marked.
  std::vector<DuplicateCounts> duplicate_counts() const;

 private:
  std::uint64_t key_of(const BamRecord& record) const;
  void append(const SortedItem& record, TextBuffer& records) const;

  const Reference& reference_;
  const bool tags_duplicates_;
  ExternalSort records_;
  std::optional<DuplicateFinder> duplicates_;
};

}  // namespace gpualign
