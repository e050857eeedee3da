#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "align/search/box.hpp"

namespace gpualign::search {

/// One of the six ways to read DNA as codons. Frames 0 to 2 start at the first three bases of the
/// forward strand, and 3 to 5 at those of the reverse strand.
struct ReadingFrame {
  static constexpr std::size_t kCount = 6;

  std::uint32_t index = 0;

  bool is_reverse() const { return index >= 3; }
  std::uint32_t offset() const { return index % 3; }

  /// BLAST's name for the frame: 1 to 3, or -1 to -3.
  int number() const { return static_cast<int>(offset() + 1) * (is_reverse() ? -1 : 1); }

  /// The bases that code for these residues, counted along the forward strand.
  Range bases_of(Range residues, std::size_t dna_length) const {
    const Range bases = Range{3 * residues.begin, 3 * residues.end}.shifted(offset());
    return is_reverse() ? bases.mirrored(dna_length) : bases;
  }
};

class GeneticCode {
 public:
  /// Throws unless NCBI has a translation table with this number.
  explicit GeneticCode(int number = 1);

  /// Translates upper-case IUPAC codes. A stop codon gives '*'. An ambiguous codon gives X, unless
  /// all the codons that it stands for agree.
  std::string translate(std::string_view dna, ReadingFrame frame) const;

 private:
  char residue_of(std::string_view codon) const;

  std::array<char, 64> residues_{};  ///< for AAA, AAC, AAG, AAT, ACA and so on
};

}  // namespace gpualign::search
