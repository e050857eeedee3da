#include "align/search/targets.hpp"

#include <algorithm>
#include <utility>

#include <weft/core/error.hpp>

#include "align/files/printable.hpp"
#include "align/index/index_file.hpp"
#include "align/search/dna_as_protein.hpp"

namespace gpualign::search {

std::vector<weft::sw::Symbol> encode(std::string_view title, std::string_view letters,
                                     const weft::sw::Scoring& scoring) {
  try {
    return scoring.encode(letters);
  } catch (const weft::Error& error) {
    throw weft::Error("{}: {}", excerpt(first_word(title)), error.what());
  }
}

void Targets::add(std::string title, std::string sequence, const weft::sw::Scoring& scoring) {
  total_length += sequence.size();
  symbols.push_back(encode(title, sequence, scoring));
  letters.push_back(std::move(sequence));
  titles.push_back(std::move(title));
}

Targets Targets::read(const std::string& path, const weft::sw::Scoring& scoring,
                      const std::function<void(const std::string&)>& warn) {
  Targets targets;
  if (is_index_file(path)) {
    if (!scoring.is_dna())
      throw weft::Error("{}: an index is of DNA, and --protein needs FASTA", printable_path(path));
    const Reference reference = load_saved_reference(path);
    for (const auto& [name, span, alt] : reference.contigs()) {
      std::string bases(span.length(), 'N');
      reference.letters(span.begin, bases);
      targets.add(name, std::move(bases), scoring);
    }
    return targets;
  }
  ContigReader file(path, kInputBufferBytes, scoring.is_dna() ? Alphabet::dna : Alphabet::protein);
  for (ContigText contig; file.next(contig);) targets.add(contig.title, contig.bases, scoring);
  std::ranges::for_each(file.warnings(), warn);
  refuse_dna_as_protein(
      printable_path(path),
      std::vector<std::string_view>(targets.letters.begin(), targets.letters.end()), scoring);
  return targets;
}

}  // namespace gpualign::search
