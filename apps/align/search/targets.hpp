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

  /// Of FASTA, or for DNA of a saved index, whose titles are just names.
  static Targets read(const std::string& path, const weft::sw::Scoring& scoring,
                      const std::function<void(const std::string&)>& warn);

  /// Throws, naming it, at a letter that the scoring does not know.
  void add(std::string title, std::string sequence, const weft::sw::Scoring& scoring);
};

std::vector<weft::sw::Symbol> encode(std::string_view title, std::string_view letters,
                                     const weft::sw::Scoring& scoring);

}  // namespace gpualign::search
