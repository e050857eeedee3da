#include "align/search/dna_as_protein.hpp"

#include <array>
#include <cstddef>

#include <weft/core/error.hpp>

#include "align/search/background.hpp"

namespace gpualign::search {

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

}  // namespace gpualign::search
