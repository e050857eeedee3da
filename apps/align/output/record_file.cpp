#include "align/output/record_file.hpp"

#include <htslib/kstring.h>
#include <htslib/sam.h>

#include <cstdint>
#include <new>
#include <utility>

#include <weft/core/error.hpp>

#include "align/files/bgzf.hpp"
#include "align/files/paths.hpp"
#include "align/output/bam_record.hpp"

namespace gpualign {
namespace {

/// The start of a BAM file, before compression: the header's text, and then its contigs again.
std::string bam_header_of(sam_hdr_t& header) {
  std::string bytes = "BAM\1";
  const auto put_number = [&](auto number) {
    const auto word = static_cast<std::uint32_t>(number);
    bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
  };
  put_number(sam_hdr_length(&header));
  bytes.append(sam_hdr_str(&header), sam_hdr_length(&header));
  put_number(sam_hdr_nref(&header));
  for (int contig = 0; contig < sam_hdr_nref(&header); ++contig) {
    const std::string_view name = sam_hdr_tid2name(&header, contig);
    put_number(name.size() + 1);
    (bytes += name) += '\0';
    put_number(sam_hdr_tid2len(&header, contig));
  }
  return bytes;
}

}  // namespace

RecordFile::RecordFile(OutputFile& output, Format format, const OutputRequest& request,
                       const Reference* reference, std::string header, std::filesystem::path temp)
    : output_(output),
      format_(format),
      request_(request),
      reference_(reference),
      temp_(std::move(temp)),
      compresses_(format == Format::bam ||
                  (format != Format::cram && has_gzip_name(output.name()))),
      header_text_(std::move(header)) {
  if (format_of_records(format, request) != Format::bam) return;
  hts_set_log_level(HTS_LOG_OFF);
  header_ = {sam_hdr_parse(header_text_.size(), header_text_.c_str()), sam_hdr_destroy};
  // htslib builds its table of contig names at the first look-up. That is done here, before threads
  // share the header.
  if (!header_ || sam_hdr_name2tid(header_.get(), "") < -1)
    throw weft::Error("the header is not valid SAM");
  if (format == Format::bam) header_text_ = bam_header_of(*header_);
}

void RecordFile::encode(std::string_view records, std::string& encoded) const {
  if (converts_to_sam()) records = encoded = sam_of(records);
  if (compresses_) encoded = bgzf_blocks(records, request_.level);
}

void RecordFile::write(TextBuffer& records, std::string& encoded) {
  start();
  if (index_) index_->add(records.text(), encoded);
  if (cram_) {
    cram_->write(records.text());
  } else if (compresses_ || converts_to_sam()) {
    writer_.write(encoded, encoded.size());
  } else if (records.owner()) {
    writer_.write(records.text(), records.owner());
  } else {
    writer_.write(records.memory(), records.text().size());
  }
  records.clear();
}

std::optional<SortedFileIndex> RecordFile::finish() {
  start();
  if (cram_) return cram_->finish();
  writer_.finish();
  std::optional<SortedFileIndex> index;
  if (index_) index = index_->finish(ScratchFile("BAM's index needs a file", temp_));
  if (compresses_) output_.write(bgzf_end_block());
  return index;
}

std::string RecordFile::sam_of(std::string_view bam_records) const {
  const std::unique_ptr<bam1_t, void (*)(bam1_t*)> record(bam_init1(), bam_destroy1);
  kstring_t line = KS_INITIALIZE;
  const std::unique_ptr<kstring_t, void (*)(kstring_t*)> owner(&line, ks_free);
  if (!record) throw std::bad_alloc();
  std::string text;
  while (!bam_records.empty()) {
    BamRecord::take(bam_records).copy_to(*record);
    if (sam_format1(header_.get(), record.get(), &line) < 0) throw std::bad_alloc();
    text.append(line.s, line.l) += '\n';
  }
  return text;
}

/// Writes the header at the first call.
void RecordFile::start() {
  if (std::exchange(started_, true)) return;
  if (format_ == Format::cram) cram_.emplace(output_, header_, *reference_, request_, temp_);
  if (format_ != Format::sam && format_ != Format::bam) return;
  const std::string header = compresses_ ? bgzf_blocks(header_text_, request_.level) : header_text_;
  output_.write(header);
  if (format_ == Format::bam && request_.sorts && output_.has_positions())
    index_.emplace(reference_->contigs(), header.size(), request_.wants_csi);
}

}  // namespace gpualign
