#include "align/output/sorting/unsorted_bam.hpp"

#include <htslib/sam.h>

#include <algorithm>

#include <weft/core/error.hpp>

#include "align/files/printable.hpp"
#include "align/input/limits.hpp"

namespace gpualign {
namespace {

/// It is small, because a merge has many files open, and each reads several chunks ahead.
constexpr std::size_t kChunkBytes = std::size_t{128} << 10;

bool is_primary(const BamRecord& record) {
  return !record.has(BAM_FSECONDARY | BAM_FSUPPLEMENTARY);
}

}  // namespace

UnsortedBam::UnsortedBam(const std::string& path, std::span<const Contig> contigs)
    : file_(InputFile(path), kChunkBytes), contigs_(contigs) {
  if (!BamDecoder::recognises(file_.ahead()))
    throw weft::Error("{}: not BAM, which merge needs", file_.file().name());
  decoder_.emplace(file_, kMaxContigLength);
  const auto are_same = [](const BamDecoder::Contig& own, const Contig& wanted) {
    return own.name == wanted.name && std::cmp_equal(own.length, wanted.span.length());
  };
  if (!std::ranges::equal(decoder_->contigs(), contigs, are_same))
    throw weft::Error("{}: its contigs are not those of --db", file_.file().name());
  advance();
}

bool UnsortedBam::append_fragment(TextBuffer& records, Tally& tally) {
  if (!next_) return false;
  const std::string name(next_->name());
  int reads_left = next_->has(BAM_FPAIRED) ? 2 : 1;
  for (; next_ && next_->name() == name && (reads_left > 0 || !is_primary(*next_)); advance()) {
    records.append(next_->bytes());
    if (!is_primary(*next_)) continue;
    --reads_left;
    tally += {1, next_->has(BAM_FUNMAP) ? 0U : 1U, next_->has(BAM_FPROPER_PAIR) ? 1U : 0U};
  }
  if (reads_left > 0)
    refuse(name,
           "its records are not together; merge takes files that were written without --sort");
  return true;
}

void UnsortedBam::advance() {
  next_.reset();
  if (!decoder_->next(file_)) return;
  const BamRecord& record = next_.emplace(decoder_->record());
  const auto is_listed = [&](std::int32_t contig) {
    return contig >= -1 && contig < std::ssize(contigs_);
  };
  const bool has_valid_place =
      is_listed(record.contig()) && is_listed(record.mate_contig()) &&
      (record.contig() < 0
           ? record.has(BAM_FUNMAP)
           : Interval{0, contigs_[record.contig()].span.length()}.contains(record.span()));
  if (!has_valid_place) refuse(record.name(), "it lies outside the contigs");
  if (record.has(BAM_FDUP)) refuse(record.name(), "it is already marked as a duplicate");
}

void UnsortedBam::refuse(std::string_view name, std::string_view cause) const {
  throw weft::Error("{}: read {}: {}", file_.file().name(), excerpt(name), cause);
}

}  // namespace gpualign
