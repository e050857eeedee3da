#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "align/cli/program.hpp"
#include "support/random.hpp"

namespace gpualign::testing {

/// Each about as often in a hundred as in nature.
inline constexpr std::string_view kResidues =
    "AAAAAAAACCDDDDDEEEEEEFFFFGGGGGGGHHIIIIIKKKKKKLLLLLLLLLMMNNNNPPPPPQQQQRRRRRSSSSSSSTTTTTTVVVVV"
    "VWYYY";

/// The sequences are named by their numbers.
inline std::string numbered_fasta(const std::vector<std::string>& sequences) {
  std::string text;
  for (std::size_t i = 0; i < sequences.size(); ++i)
    text += fmt::format(">{} and more\n{}\n", i, sequences[i]);
  return text;
}

inline std::string repeated(std::string_view unit, int copies) {
  std::string text;
  while (copies-- > 0) text += unit;
  return text;
}

class DatabaseSearch : public Program {
 protected:
  weft::testing::Random random{1};

  std::string protein(std::size_t length) { return random.text(length, kResidues); }

  void write(const std::vector<std::string>& targets, const std::vector<std::string>& queries) {
    folder.write("t.fa", numbered_fasta(targets));
    folder.write("q.fa", numbered_fasta(queries));
  }

  /// The flags may end in a pipe.
  std::string search(const std::string& flags) const { return out("map --db t.fa q.fa " + flags); }

  std::ptrdiff_t count_hits(const std::string& flags) const {
    return std::ranges::count(search(flags), '\n');
  }
};

}  // namespace gpualign::testing
