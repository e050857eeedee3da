#include "align/index/cram_reference.hpp"

#include <htslib/hts.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <new>

#include <weft/core/error.hpp>

namespace gpualign {
namespace {

constexpr const char* kWhyScratch = "CRAM needs a copy of the reference";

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

}  // namespace

/// Each contig is one line, with no title: htslib finds it by its entry in the index.
CramReference::CramReference(const Reference& reference, const std::filesystem::path& temp)
    : bases_(kWhyScratch, temp), contigs_(kWhyScratch, temp) {
  std::string entries;
  Position offset = 1;  // htslib takes an offset of 0 for a contig that is not in the file
  bases_.append("\n");
  for (const auto& [name, span, alt, description] : reference.contigs()) {
    entries +=
        fmt::format("{0}\t{1}\t{2}\t{1}\t{3}\n", name, span.length(), offset, span.length() + 1);
    checksums_.push_back(append_contig(reference, span, bases_));
    bases_.append("\n");
    offset += span.length() + 1;
  }
  contigs_.append(entries);
}

/// htslib finds the index of a reference by its name, and these files have none. So they get links
/// for as long as it takes to open them.
void CramReference::give_to(htsFile& file) const {
  namespace fs = std::filesystem;
  std::string folder = bases_.folder() / "gpualign.XXXXXX";
  if (::mkdtemp(folder.data()) == nullptr) bases_.fail();
  const std::string link = fs::absolute(folder) / "reference";
  const bool opened = ::symlink(bases_.path().c_str(), link.c_str()) == 0 &&
                      ::symlink(contigs_.path().c_str(), (link + ".fai").c_str()) == 0 &&
                      hts_set_opt(&file, CRAM_OPT_REFERENCE, link.c_str()) == 0;
  fs::remove_all(folder);
  if (!opened) throw weft::Error("htslib cannot open the copy of the reference for CRAM");
}

}  // namespace gpualign
