#include "align/input/contig_reader.hpp"

#include <fmt/core.h>

#include <utility>
#include <weft/core/error.hpp>

#include "align/input/letters.hpp"

namespace gpualign {

ContigReader::ContigReader(const std::string& path, std::size_t buffer_bytes, Alphabet alphabet)
    : records_(InputFile(path), kMaxContigLength, buffer_bytes), alphabet_(alphabet) {
  if (records_.is_fastq() || records_.alignments()) {
    throw weft::Error(
        "{}: a reference must be FASTA, but this looks like {}; are the arguments swapped?",
        records_.file().name(),
        records_.is_fastq() ? "FASTQ" : records_.alignments()->decoder().format());
  }
}

bool ContigReader::next(ContigText& contig) {
  RecordText text{.bases = std::move(contig.bases)};
  text.bases.clear();
  for (; records_.next(text); text.titles.clear()) {
    const std::string name(first_word(text.titles));
    claim_name(name);
    if (text.bases.empty()) {
      warnings_.push_back(about(name, "skipped, as it has no bases"));
      continue;
    }
    if (const std::size_t offset = normalise(alphabet_, text.bases); offset < text.bases.size()) {
      throw weft::Error("{}", about(name, explain_bad_letter(alphabet_, text.bases, offset)));
    }
    contig = {name, std::move(text.bases), std::move(text.titles)};
    found_bases_ = true;
    return true;
  }
  if (!found_bases_) throw weft::Error("{}: the reference has no bases", records_.file().name());
  return false;
}

void ContigReader::claim_name(const std::string& name) {
  // In SAM, '*' means no contig and '=' means the same contig as the mate.
  if (const auto fault = name_fault(name, "*=")) throw weft::Error("{}", about(name, *fault));
  const auto [entry, is_new] = record_by_name_.try_emplace(name, records_.records());
  if (!is_new) {
    throw weft::Error("{}", about(name, fmt::format("record {} has the same name", entry->second)));
  }
}

std::string ContigReader::about(std::string_view name, std::string_view cause) const {
  return about_record(records_.file().name(), records_.records(), name, cause);
}

}  // namespace gpualign
