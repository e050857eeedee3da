#pragma once

#include <functional>
#include <string>
#include <vector>

#include <weft/kernels/smith_waterman/scoring.hpp>

namespace gpualign::search {

/// The sequences of a database, in its order.
struct Targets {
  std::vector<std::string> titles;
  std::vector<std::string> letters;
  std::vector<std::vector<weft::sw::Symbol>> symbols;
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

}  // namespace gpualign::search
