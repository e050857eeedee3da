#include "align/input/alignment_reader.hpp"

#include <htslib/sam.h>

#include <cstring>
#include <utility>

#include <weft/core/error.hpp>
#include <weft/core/text.hpp>

#include "align/input/bam_decoder.hpp"
#include "align/input/bam_tags.hpp"
#include "align/input/cram_decoder.hpp"
#include "align/input/record_reader.hpp"
#include "align/input/sam_decoder.hpp"
#include "align/input/tag_kinds.hpp"

namespace gpualign {
namespace {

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
  std::uint32_t run = 0;
  for (; !cigar.empty(); cigar.remove_prefix(sizeof run)) {
    std::memcpy(&run, cigar.data(), sizeof run);
    if (bam_cigar_op(run) == BAM_CHARD_CLIP) bases += bam_cigar_oplen(run);
  }
  return bases;
}

}  // namespace

std::optional<AlignmentReader> AlignmentReader::open(LineReader& file, std::size_t max_bases) {
  const std::string_view start = file.ahead();
  if (BamDecoder::recognises(start))
    return AlignmentReader(std::make_unique<BamDecoder>(file, max_bases), max_bases);
  if (CramDecoder::recognises(start))
    return AlignmentReader(std::make_unique<CramDecoder>(file), max_bases);
  if (SamDecoder::recognises(start))
    return AlignmentReader(std::make_unique<SamDecoder>(file, max_bases), max_bases);
  return std::nullopt;
}

AlignmentReader::AlignmentReader(std::unique_ptr<AlignmentDecoder> decoder, std::size_t max_bases)
    : decoder_(std::move(decoder)), max_bases_(max_bases) {
  for (const std::string_view line : weft::parts_of(decoder_->header(), '\n')) {
    if (line.starts_with("@RG\t")) read_groups_ += fmt::format("{}\n", line);
    if (line.starts_with("@HD\t"))
      is_sorted_by_position_ = line.find("\tSO:coordinate") != std::string::npos;
  }
}

bool AlignmentReader::next(LineReader& file, RecordText& text, std::uint64_t& records) {
  while (const std::optional<ReadFields> read = decoder_->next(file)) {
    ++records;
    if ((read->flags & (BAM_FSECONDARY | BAM_FSUPPLEMENTARY)) != 0) continue;
    try {
      append_read(*read, text);
      return true;
    } catch (const weft::Error& error) {
      throw weft::Error("{}", about_record(file.file().name(), records, read->name, error.what()));
    }
  }
  return false;
}

void AlignmentReader::append_read(const ReadFields& read, RecordText& text) {
  const std::size_t length = read.qualities.size();
  if (length > max_bases_)
    throw weft::Error("the sequence is over the limit of {} bases", max_bases_);

  mate_flags_ = mate_flags_in(read.flags);
  if (is_sorted_by_position_ && mate_flags_ != MateFlags::single)
    throw weft::Error("the file is sorted by position, so mates are apart; use 'samtools collate'");
  const bool reverse = (read.flags & BAM_FREVERSE) != 0;
  text.titles += read.name;
  append_bam_tags(read.tags, length, reverse, text.titles);
  if ((read.flags & BAM_FQCFAIL) != 0) (text.titles += '\t') += kQcFailField;
  // Base modification tags are assumed to describe the read before it was hard clipped, so an MN
  // tag with that length is added. If the record has an MN of its own, that one comes first and
  // wins, because only the first tag of each name is kept.
  if (const std::size_t clipped = hard_clipped_bases(read.cigar))
    text.titles += fmt::format("\tMN:i:{}", length + clipped);

  const std::string_view letters = reverse ? "=TGKCYSBAWRDMHVN" : "=ACMGRSVTWYHKDBN";
  const bool has_qualities = length > 0 && read.qualities[0] != '\xFF';
  for (std::size_t i = 0; i < length; ++i) {
    const std::size_t from = reverse ? length - 1 - i : i;
    text.bases += letters[bam_seqi(read.bases, from)];
    if (has_qualities) text.qualities += static_cast<char>(read.qualities[from] + '!');
  }
}

}  // namespace gpualign
