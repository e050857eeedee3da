#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include <weft/kernels/smith_waterman/scoring.hpp>

namespace gpualign::search {

/// The sequences of a database, in its order.
struct Targets {
  std::vector<std::string> titles;
  std::vector<std::string> letters;
  std::vector<std::vector<weft::sw::Symbol>> symbols;
  std::vector<std::uint32_t> lengths;
  std::size_t total_length = 0;

  /// Reads a FASTA file or, for DNA, a saved index. An index has only the names as titles.
  static Targets read(const std::string& path, const weft::sw::Scoring& scoring,
                      const std::function<void(const std::string&)>& warn);

  /// Appends a target. Throws, naming the target, at a letter that the scoring does not know.
  void add(std::string title, std::string sequence, const weft::sw::Scoring& scoring);
};

/// Converts letters to the scoring's symbols. Throws, naming `title`, at an unknown letter.
std::vector<weft::sw::Symbol> encode(std::string_view title, std::string_view letters,
                                     const weft::sw::Scoring& scoring);

/// A, C, G, T and N are amino acids too, so DNA could be searched as protein, with hits that mean
/// nothing. Throws, naming `what`, if the scoring is of protein and the sequences together look
/// like DNA. Short peptides such as GATTACA pass, and so do repeats such as poly-GA.
void refuse_dna_as_protein(std::string_view what, std::span<const std::string_view> sequences,
                           const weft::sw::Scoring& scoring);

}  // namespace gpualign::search
