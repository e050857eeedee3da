#include "align/input/cram_decoder.hpp"

#include <htslib/cram.h>
#include <htslib/hfile.h>
#include <htslib/sam.h>
#include <unistd.h>

#include <new>
#include <utility>

#include <weft/core/error.hpp>

#include "align/files/scratch_file.hpp"

namespace gpualign {
namespace {

Descriptor copy_of(LineReader& file) {
  ScratchFile copy("CRAM from a pipe needs a temporary copy");
  for (std::string_view bytes; !(bytes = file.ahead()).empty(); file.skip(bytes.size()))
    copy.append(bytes);
  if (::lseek(copy.descriptor(), 0, SEEK_SET) != 0) copy.fail();
  return std::move(copy).release();
}

/// By these tags htslib would look for a missing contig on the network, or at any path that the
/// file names. Each slice has a checksum of its own, so a wrong reference is still noticed.
void forget_where_contigs_are(sam_hdr_t& header) {
  for (int contig = 0; contig < sam_hdr_nref(&header); ++contig) {
    const std::string name = sam_hdr_tid2name(&header, contig);
    for (const char* tag : {"M5", "UR"}) {
      while (sam_hdr_remove_tag_id(&header, "SQ", "SN", name.c_str(), tag) == 1) {
      }
    }
  }
}

}  // namespace

CramDecoder::CramDecoder(LineReader& file) : record_(bam_init1(), bam_destroy1) {
  Descriptor bytes = file.file().plain_file_from_start();
  if (!bytes.is_open()) bytes = copy_of(file);
  const off_t start = ::lseek(bytes.number(), 0, SEEK_CUR);
  size_ = ::lseek(bytes.number(), 0, SEEK_END) - start;
  ::lseek(bytes.number(), start, SEEK_SET);

  hts_set_log_level(HTS_LOG_OFF);
  if (record_) stream_ = hdopen(bytes.number(), "r");
  if (stream_ == nullptr) throw std::bad_alloc();
  bytes.release();
  if (htsFile* const opened = hts_hopen(stream_, "-", "r")) {
    file_ = {opened, hts_close};
    if (opened->is_cram) header_ = {sam_hdr_read(opened), sam_hdr_destroy};
  } else {
    hclose_abruptly(stream_);
  }
  if (!header_)
    throw weft::Error("{}: the CRAM header is damaged or cut short", file.file().name());
  if (const char* const text = sam_hdr_str(header_.get())) header_text_ = text;
  forget_where_contigs_are(*cram_fd_get_header(file_->fp.cram));
  hts_set_opt(file_.get(), CRAM_OPT_DECODE_MD, 0);
}

void CramDecoder::set_reference(const GiveReference& give) {
  if (sam_hdr_nref(header_.get()) > 0) give(*file_);
}

std::optional<ReadFields> CramDecoder::next(LineReader& file) {
  constexpr int kAtEndMarker = 1;
  const int result = sam_read1(file_.get(), header_.get(), record_.get());
  if (result >= 0) return ReadFields::of(*record_);
  if (result == -1 && cram_eof(file_->fp.cram) == kAtEndMarker) return std::nullopt;
  const bool may_need_reference = cram_eof(file_->fp.cram) == 0 && sam_hdr_nref(header_.get()) > 0;
  throw weft::Error("{}: the CRAM data is damaged or cut short{}", file.file().name(),
                    may_need_reference
                        ? ", or needs the reference that it was made with: give --cram-reference"
                        : "");
}

std::optional<double> CramDecoder::progress(const LineReader& /*file*/) const {
  return static_cast<double>(htell(stream_)) / static_cast<double>(size_);
}

}  // namespace gpualign
