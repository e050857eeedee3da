#include "align/output/cram_writer.hpp"

#include <htslib/hfile.h>
#include <htslib/sam.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <new>
#include <utility>

#include <weft/core/error.hpp>

#include "align/output/bam_record.hpp"

namespace gpualign {
namespace {

constexpr const char* kWhyScratch = "CRAM needs a copy of the reference";

void expect(bool encoded) {
  if (!encoded) throw weft::Error("htslib cannot encode the records as CRAM");
}

/// Appends a contig's letters to the file, and returns their MD5 in hexadecimal.
std::string append_contig(const Reference& reference, Interval span, ScratchFile& file) {
  constexpr Position kLettersAtOnce = 1 << 20;
  const std::unique_ptr<hts_md5_context, void (*)(hts_md5_context*)> md5(hts_md5_init(),
                                                                         hts_md5_destroy);
  if (!md5) throw std::bad_alloc();
  std::string letters;
  for (Position at = span.begin; at < span.end; at += kLettersAtOnce) {
    letters.resize(std::min(span.end - at, kLettersAtOnce));
    reference.letters(at, letters);
    hts_md5_update(md5.get(), letters.data(), letters.size());
    file.append(letters);
  }
  std::array<unsigned char, 16> digest{};
  std::array<char, 33> text{};
  hts_md5_final(digest.data(), md5.get());
  hts_md5_hex(text.data(), digest.data());
  return text.data();
}

/// htslib finds the index of a reference by its name, and these files have none. So they get links
/// for as long as it takes to open them.
void set_reference(htsFile& file, const ScratchFile& bases, const ScratchFile& contigs) {
  namespace fs = std::filesystem;
  std::string folder = bases.folder() / "gpualign.XXXXXX";
  if (::mkdtemp(folder.data()) == nullptr) bases.fail();
  const std::string link = fs::absolute(folder) / "reference";
  const bool opened = ::symlink(bases.path().c_str(), link.c_str()) == 0 &&
                      ::symlink(contigs.path().c_str(), (link + ".fai").c_str()) == 0 &&
                      hts_set_opt(&file, CRAM_OPT_REFERENCE, link.c_str()) == 0;
  fs::remove_all(folder);
  expect(opened);
}

}  // namespace

CramWriter::CramWriter(OutputFile& output, std::shared_ptr<sam_hdr_t> header,
                       const Reference& reference, const OutputRequest& request,
                       const std::filesystem::path& temp)
    : header_(std::move(header)),
      bases_(kWhyScratch, temp),
      contigs_(kWhyScratch, temp),
      pipe_(output) {
  if (request.sorts && output.has_positions())
    index_path_ = index_.emplace("CRAM's index needs a file", temp).path();
  copy_reference(reference);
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

/// Each contig is one line, with no title: htslib finds it by its entry in the index.
void CramWriter::copy_reference(const Reference& reference) {
  std::string entries;
  Position offset = 1;  // htslib takes an offset of 0 for a contig that is not in the file
  bases_.append("\n");
  for (const auto& [name, span, alt] : reference.contigs()) {
    entries +=
        fmt::format("{0}\t{1}\t{2}\t{1}\t{3}\n", name, span.length(), offset, span.length() + 1);
    const std::string md5 = append_contig(reference, span, bases_);
    bases_.append("\n");
    offset += span.length() + 1;
    expect(sam_hdr_update_line(header_.get(), "SQ", "SN", name.c_str(), "M5", md5.c_str(),
                               nullptr) == 0);
  }
  contigs_.append(entries);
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
  if (request.level) hts_set_opt(file_, HTS_OPT_COMPRESSION_LEVEL, *request.level);
  expect(sam_hdr_write(file_, header_.get()) == 0);
  set_reference(*file_, bases_, contigs_);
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
