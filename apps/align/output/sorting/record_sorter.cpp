#include "align/output/sorting/record_sorter.hpp"

#include <htslib/sam.h>

#include <memory>

#include <weft/pipeline/stream.hpp>

namespace gpualign {

/// A signature takes about a quarter as much memory as its record.
RecordSorter::RecordSorter(const Reference& reference, std::string_view header,
                           const OutputRequest& request, std::size_t memory,
                           const std::filesystem::path& temp)
    : reference_(reference),
      tags_duplicates_(request.optical_distance > 0),
      records_(request.marks_duplicates ? memory / 4 * 3 : memory, temp) {
  if (request.marks_duplicates)
    duplicates_.emplace(header, request.optical_distance, memory / 4, temp);
}

void RecordSorter::add(std::string_view bam_records,
                       const DuplicateFinder::Signatures& signatures) {
  if (duplicates_) duplicates_->add(signatures, records_.size());
  while (!bam_records.empty()) {
    const BamRecord record = BamRecord::take(bam_records);
    records_.add(key_of(record), record.bytes());
  }
}

void RecordSorter::write_to(RecordFile& file, const std::function<void(double)>& advance) {
  constexpr std::size_t kBatchBytes = std::size_t{1} << 20;
  struct Batch {
    TextBuffer records;
    std::string encoded;
    std::uint64_t records_so_far = 0;
  };
  if (duplicates_) duplicates_->finish(records_.size());
  records_.finish();

  std::uint64_t taken = 0;
  const auto fill = [&](Batch& batch) {
    for (; batch.records.text().size() < kBatchBytes; ++taken) {
      const std::optional<SortedItem> record = records_.next();
      if (!record) break;
      append(*record, batch.records);
    }
    batch.records_so_far = taken;
    return !batch.records.text().empty();
  };
  const auto encode = [&](Batch& batch) { file.encode(batch.records.text(), batch.encoded); };
  const auto write = [&](Batch& batch) {
    file.write(batch.records, batch.encoded);
    advance(static_cast<double>(batch.records_so_far) / static_cast<double>(records_.size()));
  };
  weft::stream<Batch>(fill, [&] { return std::make_unique<decltype(encode)>(encode); }, write);
}

std::vector<DuplicateCounts> RecordSorter::duplicate_counts() const {
  return duplicates_ ? duplicates_->counts() : std::vector<DuplicateCounts>();
}

std::uint64_t RecordSorter::key_of(const BamRecord& record) const {
  if (record.contig() < 0) return ExternalSort::kMaxKey;
  const Position on_axis = reference_.contigs()[record.contig()].span.begin + record.position();
  return 2 * static_cast<std::uint64_t>(on_axis) + (record.has(BAM_FREVERSE) ? 1 : 0);
}

/// A duplicate gets its flag, and samtools' tag for whether it is optical or from the library.
void RecordSorter::append(const SortedItem& record, TextBuffer& records) const {
  using enum DuplicateFinder::Verdict;
  const auto verdict = duplicates_ ? duplicates_->verdict_on(record.number) : original;
  if (verdict == original) return records.append(record.bytes);
  constexpr std::size_t kTagBytes = sizeof "dtZLB";
  const TextCursor start = records.open(record.bytes.size() + kTagBytes);
  TextCursor out = start;
  out << record.bytes;
  if (tags_duplicates_) out << (verdict == optical ? "dtZSQ" : "dtZLB") << '\0';
  TextCursor(start).put_binary<std::uint32_t>(static_cast<std::uint32_t>(out.at - start.at - 4));
  TextCursor{start.at + BamRecord::kFlagsOffset}.put_binary<std::uint16_t>(
      BamRecord(record.bytes).flags() | BAM_FDUP);
  records.close(out);
}

}  // namespace gpualign
