#include "align/output/cram_writer.hpp"

#include <htslib/hfile.h>
#include <htslib/sam.h>
#include <oneapi/tbb/task_arena.h>

#include <new>
#include <utility>

#include <weft/core/error.hpp>

#include "align/output/bam_record.hpp"

namespace gpualign {
namespace {

void expect(bool encoded) {
  if (!encoded) throw weft::Error("htslib cannot encode the records as CRAM");
}

}  // namespace

CramWriter::CramWriter(OutputFile& output, std::shared_ptr<sam_hdr_t> header,
                       const Reference& reference, const OutputRequest& request,
                       const std::filesystem::path& temp)
    : header_(std::move(header)), reference_(reference, temp), pipe_(output) {
  if (request.sorts && output.has_positions())
    index_path_ = index_.emplace("CRAM's index needs a file", temp).path();
  for (auto md5 = reference_.checksums().begin(); const Contig& contig : reference.contigs()) {
    expect(sam_hdr_update_line(header_.get(), "SQ", "SN", contig.name.c_str(), "M5",
                               (md5++)->c_str(), nullptr) == 0);
  }
  try {
    open(request);
  } catch (const weft::Error&) {
    abandon();
    throw;
  }
}

CramWriter::~CramWriter() { abandon(); }

void CramWriter::write(std::string_view bam_records) {
  const std::unique_ptr<bam1_t, void (*)(bam1_t*)> record(bam_init1(), bam_destroy1);
  if (!record) throw std::bad_alloc();
  while (!bam_records.empty()) {
    BamRecord::take(bam_records).copy_to(*record);
    expect(sam_write1(file_, header_.get(), record.get()) >= 0);
  }
  pipe_.check();
}

std::optional<SortedFileIndex> CramWriter::finish() {
  expect(!index_ || sam_idx_save(file_) == 0);
  expect(hts_close(std::exchange(file_, nullptr)) == 0);
  pipe_.finish();
  if (!index_) return std::nullopt;
  return SortedFileIndex{".crai", index_->contents()};
}

/// htslib would look on the network for a contig that had no checksum or no file, but all have
/// both. It is given the file only after the header is written, or it would put the path there.
void CramWriter::open(const OutputRequest& request) {
  Descriptor inlet = pipe_.take_inlet();
  hFILE* const stream = hdopen(inlet.number(), "w");
  expect(stream != nullptr);
  inlet.release();
  file_ = hts_hopen(stream, "-", "wc");
  if (file_ == nullptr) hclose_abruptly(stream);
  expect(file_ != nullptr && hts_set_opt(file_, CRAM_OPT_VERSION, "3.0") == 0);
  hts_set_opt(file_, CRAM_OPT_STORE_NM, 1);  // Picard does not work NM out, and warns without it
  if (request.level) hts_set_opt(file_, HTS_OPT_COMPRESSION_LEVEL, *request.level);
  expect(sam_hdr_write(file_, header_.get()) == 0);
  reference_.give_to(*file_);
  if (request.embeds_reference) hts_set_opt(file_, CRAM_OPT_EMBED_REF, 1);
  if (const int threads = tbb::this_task_arena::max_concurrency(); threads > 1)
    hts_set_threads(file_, threads);
  expect(!index_ || sam_idx_init(file_, header_.get(), 0, index_path_.c_str()) == 0);
}

void CramWriter::abandon() {
  if (file_ == nullptr) return;
  pipe_.cut();
  hts_close(std::exchange(file_, nullptr));
}

}  // namespace gpualign
