#include "align/input/bam_reader.hpp"

#include <htslib/sam.h>

#include <algorithm>
#include <cstring>

#include <weft/core/error.hpp>
#include <weft/core/text.hpp>

#include "align/input/bam_tags.hpp"
#include "align/input/limits.hpp"
#include "align/input/record_reader.hpp"
#include "align/input/tag_kinds.hpp"

namespace gpualign {
namespace {

// The offsets of a record's fields.
constexpr std::size_t kNameBytesAt = 8;
constexpr std::size_t kCigarRunsAt = 12;
constexpr std::size_t kFlagsAt = 14;
constexpr std::size_t kLengthAt = 16;
constexpr std::size_t kNameAt = 32;

/// The maximum size of a record, in bytes for each base of the longest read that is allowed. A long
/// read's tags may be several times its length.
constexpr std::size_t kMaxBytesPerBase = 16;

template <class T>
std::size_t number_at(std::string_view bytes, std::size_t offset) {
  T number = 0;
  std::memcpy(&number, &bytes[offset], sizeof number);
  return number;
}

void read_bytes(LineReader& file, std::size_t count, std::string& bytes) {
  for (bytes.clear(); bytes.size() < count;) {
    const std::string_view more = file.ahead().substr(0, count - bytes.size());
    if (more.empty()) throw weft::Error("{}: the BAM data is cut short", file.file().name());
    bytes += more;
    file.skip(more.size());
  }
}

std::size_t read_count(LineReader& file, std::size_t max_count) {
  std::string bytes;
  read_bytes(file, sizeof(std::uint32_t), bytes);
  const std::size_t count = number_at<std::uint32_t>(bytes, 0);
  if (count > max_count) {
    throw weft::Error("{}: the BAM data is damaged, or has a part of over {} bytes",
                      file.file().name(), max_count);
  }
  return count;
}

MateFlags mate_flags_in(std::size_t flags) {
  if ((flags & BAM_FPAIRED) == 0) return MateFlags::single;
  switch (flags & (BAM_FREAD1 | BAM_FREAD2)) {
    case BAM_FREAD1: return MateFlags::first;
    case BAM_FREAD2: return MateFlags::last;
    default: return MateFlags::either;
  }
}

std::size_t hard_clipped_bases(std::string_view cigar) {
  std::size_t bases = 0;
  for (std::size_t at = 0; at < cigar.size(); at += sizeof(std::uint32_t)) {
    const std::size_t run = number_at<std::uint32_t>(cigar, at);
    if (bam_cigar_op(run) == BAM_CHARD_CLIP) bases += bam_cigar_oplen(run);
  }
  return bases;
}

}  // namespace

BamReader::BamReader(LineReader& bytes, std::size_t max_bases) : max_bases_(max_bases) {
  constexpr std::size_t kMaxHeaderBytes = 1 << 30;
  bytes.skip(kSignature.size());
  std::string header;
  read_bytes(bytes, read_count(bytes, kMaxHeaderBytes), header);
  for (std::size_t contigs = read_count(bytes, kMaxHeaderBytes); contigs > 0; --contigs)
    read_bytes(bytes, read_count(bytes, kMaxTitleLength) + sizeof(std::uint32_t), block_);
  read_block(bytes);

  for (const std::string_view line : weft::parts_of(header.c_str(), '\n')) {
    if (line.starts_with("@RG\t")) read_groups_ += fmt::format("{}\n", line);
    if (line.starts_with("@HD\t"))
      is_sorted_by_position_ = line.find("\tSO:coordinate") != std::string::npos;
  }
}

bool BamReader::read_block(LineReader& bytes) {
  block_.clear();
  if (!bytes.peek()) return false;
  read_bytes(bytes, read_count(bytes, kMaxBytesPerBase * max_bases_), block_);
  if (block_.size() <= kNameAt)
    throw weft::Error("{}: the BAM data is damaged", bytes.file().name());
  return true;
}

bool BamReader::next(LineReader& bytes, RecordText& text, std::uint64_t& records) {
  for (bool found = false; !found; read_block(bytes)) {
    if (block_.empty()) return false;
    ++records;
    found =
        (number_at<std::uint16_t>(block_, kFlagsAt) & (BAM_FSECONDARY | BAM_FSUPPLEMENTARY)) == 0;
    try {
      if (found) append_read(text);
    } catch (const weft::Error& error) {
      throw weft::Error("{}",
                        about_record(bytes.file().name(), records, &block_[kNameAt], error.what()));
    }
  }
  return true;
}

void BamReader::append_read(RecordText& text) {
  const std::string_view block = block_;
  const std::size_t flags = number_at<std::uint16_t>(block, kFlagsAt);
  const std::size_t length = number_at<std::uint32_t>(block, kLengthAt);
  const std::size_t cigar_at = kNameAt + number_at<std::uint8_t>(block, kNameBytesAt);
  const std::size_t bases_at =
      cigar_at + sizeof(std::uint32_t) * number_at<std::uint16_t>(block, kCigarRunsAt);
  const std::size_t qualities_at = bases_at + (length + 1) / 2;
  if (qualities_at + length > block.size()) throw weft::Error("it is damaged");
  if (length > max_bases_)
    throw weft::Error("the sequence is over the limit of {} bases", max_bases_);

  mate_flags_ = mate_flags_in(flags);
  if (is_sorted_by_position_ && mate_flags_ != MateFlags::single)
    throw weft::Error("the file is sorted by position, so mates are apart; use 'samtools collate'");
  const bool reverse = (flags & BAM_FREVERSE) != 0;
  text.titles += &block_[kNameAt];
  append_bam_tags(block.substr(qualities_at + length), length, reverse, text.titles);
  if ((flags & BAM_FQCFAIL) != 0) (text.titles += '\t') += kQcFailField;
  // Base modification tags are assumed to describe the read before it was hard clipped, so an MN
  // tag with that length is added. If the record has an MN of its own, that one comes first and
  // wins, because only the first tag of each name is kept.
  if (const std::size_t clipped = hard_clipped_bases(block.substr(cigar_at, bases_at - cigar_at)))
    text.titles += fmt::format("\tMN:i:{}", length + clipped);

  const std::string_view letters = reverse ? "=TGKCYSBAWRDMHVN" : "=ACMGRSVTWYHKDBN";
  const bool has_qualities = length > 0 && block[qualities_at] != '\xFF';
  for (std::size_t i = 0; i < length; ++i) {
    const std::size_t from = reverse ? length - 1 - i : i;
    text.bases += letters[bam_seqi(&block[bases_at], from)];
    if (has_qualities) text.qualities += static_cast<char>(block[qualities_at + from] + '!');
  }
}

}  // namespace gpualign
