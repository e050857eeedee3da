#include "align/search/targets.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <weft/core/error.hpp>

#include "align/files/printable.hpp"
#include "align/index/index_file.hpp"
#include "align/search/background.hpp"

namespace gpualign::search {

std::vector<weft::sw::Symbol> encode(std::string_view title, std::string_view letters,
                                     const weft::sw::Scoring& scoring) {
  try {
    return scoring.encode(letters);
  } catch (const weft::Error& error) {
    throw weft::Error("{}: {}", excerpt(first_word(title)), error.what());
  }
}

void refuse_dna_as_protein(std::string_view what, std::span<const std::string_view> sequences,
                           const weft::sw::Scoring& scoring) {
  constexpr std::size_t kMinLetters = 16;
  constexpr std::size_t kLongestPeptide = 49;
  if (scores_nucleotides(scoring)) return;
  std::array<std::size_t, 256> counts{};
  std::size_t total = 0;
  for (const std::string_view letters : sequences) {
    for (const unsigned char letter : letters) ++counts[letter];
    total += letters.size();
  }
  const auto count_of = [&](std::string_view letters) {
    std::size_t count = 0;
    for (const unsigned char letter : letters) count += counts[letter];
    return count;
  };
  const int kinds_of_base =
      (count_of("A") > 0) + (count_of("C") > 0) + (count_of("G") > 0) + (count_of("TU") > 0);
  const bool only_bases = count_of("ACGTUN") == total;
  const bool mostly_bases = 10 * count_of("ACGTUN") >= 9 * total;
  const bool has_residues = 100 * count_of("EFILPQ") > total;  // no IUPAC base codes
  const bool is_dna = total <= kLongestPeptide
                          ? total >= kMinLetters && only_bases && kinds_of_base == 4
                          : (only_bases && kinds_of_base == 3) ||
                                (mostly_bases && !has_residues && kinds_of_base == 4);
  if (is_dna) throw weft::Error("{}: it looks like DNA, and --protein takes only protein", what);
}

void Targets::add(std::string title, std::string sequence, const weft::sw::Scoring& scoring) {
  total_length += sequence.size();
  lengths.push_back(static_cast<std::uint32_t>(sequence.size()));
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
