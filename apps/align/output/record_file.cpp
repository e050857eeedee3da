#include "align/output/record_file.hpp"

#include <htslib/hfile.h>
#include <htslib/sam.h>
#include <oneapi/tbb/task_arena.h>

#include <cstdint>
#include <utility>

#include <weft/core/error.hpp>

#include "align/files/bgzf.hpp"
#include "align/files/paths.hpp"
#include "align/files/printable.hpp"

namespace gpualign {
namespace {

void expect(bool encoded) {
  if (!encoded) throw weft::Error("htslib cannot encode the records");
}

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

RecordFile::RecordFile(OutputFile& output, Format format, std::string header)
    : output_(output),
      format_(format),
      compresses_text_(format == Format::bam ||
                       (format != Format::cram && has_gzip_name(output.name()))),
      header_text_(std::move(header)) {
  if (format != Format::bam && format != Format::cram) return;
  hts_set_log_level(HTS_LOG_OFF);
  header_ = {sam_hdr_parse(header_text_.size(), header_text_.c_str()), sam_hdr_destroy};
  // htslib builds its table of contig names at the first look-up. That is done here, before threads
  // share the header.
  if (!header_ || sam_hdr_name2tid(header_.get(), "") < -1)
    throw weft::Error("the header is not valid SAM");
  if (format == Format::bam) header_text_ = bam_header_of(*std::exchange(header_, nullptr));
}

RecordFile::~RecordFile() {
  if (file_ == nullptr) return;
  pipe_->cut();
  hts_close(file_);
}

// Writes the header at the first call. CRAM is written without reference compression, so that no
// reader of the file tries to fetch the reference.
void RecordFile::start() {
  if (std::exchange(started_, true)) return;
  if (format_ == Format::sam || format_ == Format::bam)
    output_.write(compresses_text_ ? bgzf_blocks(header_text_) : header_text_);
  if (!header_) return;
  Descriptor inlet = pipe_.emplace(output_).take_inlet();
  hFILE* const stream = hdopen(inlet.number(), "w");
  expect(stream != nullptr);
  inlet.release();
  file_ = hts_hopen(stream, "-", "wc");
  if (file_ == nullptr) hclose_abruptly(stream);
  expect(file_ != nullptr);
  hts_set_opt(file_, CRAM_OPT_NO_REF, 1);
  if (const int threads = tbb::this_task_arena::max_concurrency(); threads > 1)
    hts_set_threads(file_, threads);
  expect(sam_hdr_write(file_, header_.get()) == 0);
}

void RecordFile::encode(std::string_view text, Encoded& encoded) const {
  if (compresses_text_) encoded.compressed_ = bgzf_blocks(text);
  auto& records = encoded.records_;
  std::size_t& count = encoded.count_;
  std::string& line = encoded.line_;
  for (count = 0; header_ && !text.empty(); text.remove_prefix(line.size() + 1)) {
    line = text.substr(0, text.find('\n'));
    if (count == records.size()) records.emplace_back(bam_init1(), bam_destroy1);
    kstring_t fields{line.size(), line.size() + 1, line.data()};
    bam1_t& record = *records[count++];
    if (sam_parse1(&fields, header_.get(), &record) < 0)
      throw weft::Error("CRAM cannot hold the record {}; write SAM or PAF", excerpt(text));
  }
}

void RecordFile::write(TextBuffer& text, Encoded& encoded) {
  start();
  if (header_) {
    for (std::size_t i = 0; i < encoded.count_; ++i)
      expect(sam_write1(file_, header_.get(), encoded.records_[i].get()) >= 0);
    pipe_->check();
  } else if (compresses_text_) {
    writer_.write(encoded.compressed_, encoded.compressed_.size());
  } else if (text.owner()) {
    writer_.write(text.text(), text.owner());
  } else {
    writer_.write(text.memory(), text.text().size());
  }
  text.clear();
}

void RecordFile::finish() {
  start();
  writer_.finish();
  if (compresses_text_) output_.write(bgzf_end_block());
  if (file_ == nullptr) return;
  expect(hts_close(std::exchange(file_, nullptr)) == 0);
  pipe_->finish();
}

}  // namespace gpualign
