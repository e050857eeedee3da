#include "align/search/genetic_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include <weft/core/error.hpp>

#include "align/output/other_strand.hpp"

namespace gpualign::search {
namespace {

constexpr std::string_view kCodonBases = "ACGT";
constexpr std::string_view kStandardCode =
    "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF";

/// How each of NCBI's translation tables differs from the standard code.
const std::map<int, std::string_view>& reassigned_codons() {
  static const std::map<int, std::string_view> tables{{1, ""},
                                                      {2, "AGA=* AGG=* ATA=M TGA=W"},
                                                      {3, "ATA=M CTA=T CTC=T CTG=T CTT=T TGA=W"},
                                                      {4, "TGA=W"},
                                                      {5, "AGA=S AGG=S ATA=M TGA=W"},
                                                      {6, "TAA=Q TAG=Q"},
                                                      {9, "AAA=N AGA=S AGG=S TGA=W"},
                                                      {10, "TGA=C"},
                                                      {11, ""},
                                                      {12, "CTG=S"},
                                                      {13, "AGA=G AGG=G ATA=M TGA=W"},
                                                      {14, "AAA=N AGA=S AGG=S TAA=Y TGA=W"},
                                                      {15, "TAG=Q"},
                                                      {16, "TAG=L"},
                                                      {21, "AAA=N AGA=S AGG=S ATA=M TGA=W"},
                                                      {22, "TAG=L TCA=*"},
                                                      {23, "TTA=*"},
                                                      {24, "AGA=S AGG=K TGA=W"},
                                                      {25, "TGA=G"},
                                                      {26, "CTG=A"},
                                                      {27, "TAA=Q TAG=Q TGA=W"},
                                                      {28, "TAA=Q TAG=Q TGA=W"},
                                                      {29, "TAA=Y TAG=Y"},
                                                      {30, "TAA=E TAG=E"},
                                                      {31, "TAA=E TAG=E TGA=W"},
                                                      {32, "TAG=W"},
                                                      {33, "AGA=S AGG=K TAA=Y TGA=W"}};
  return tables;
}

std::size_t index_of_codon(char first, char second, char third) {
  return kCodonBases.find(first) * 16 + kCodonBases.find(second) * 4 + kCodonBases.find(third);
}

/// The bases that an IUPAC code stands for.
std::string_view bases_meant_by(char code) {
  constexpr std::string_view kCodes = "ACGTRYSWKMBDHV";
  constexpr std::array<std::string_view, kCodes.size()> kMeanings{
      "A", "C", "G", "T", "AG", "CT", "CG", "AT", "GT", "AC", "CGT", "AGT", "ACT", "ACG"};
  const std::size_t at = kCodes.find(code);
  return at == std::string_view::npos ? kCodonBases : kMeanings[at];
}

}  // namespace

GeneticCode::GeneticCode(int number) {
  const auto table = reassigned_codons().find(number);
  if (table == reassigned_codons().end()) {
    throw weft::Error("there is no genetic code {}; NCBI's are {}", number,
                      fmt::join(std::views::keys(reassigned_codons()), ", "));
  }
  std::ranges::copy(kStandardCode, residues_.begin());
  constexpr std::size_t kEntry = std::string_view("TGA=W ").size();
  const std::string_view changes = table->second;
  for (std::size_t at = 0; at < changes.size(); at += kEntry)
    residues_[index_of_codon(changes[at], changes[at + 1], changes[at + 2])] = changes[at + 4];
}

std::string GeneticCode::translate(std::string_view dna, ReadingFrame frame) const {
  std::string strand(dna);
  if (frame.is_reverse()) reverse_complement_letters(dna, strand.data());
  std::string residues;
  for (std::size_t at = frame.offset(); at + 3 <= strand.size(); at += 3)
    residues += residue_of(std::string_view(strand).substr(at, 3));
  return residues;
}

char GeneticCode::residue_of(std::string_view codon) const {
  char agreed = 0;
  for (const char first : bases_meant_by(codon[0])) {
    for (const char second : bases_meant_by(codon[1])) {
      for (const char third : bases_meant_by(codon[2])) {
        const char residue = residues_[index_of_codon(first, second, third)];
        if (agreed != 0 && residue != agreed) return 'X';
        agreed = residue;
      }
    }
  }
  return agreed;
}

}  // namespace gpualign::search
