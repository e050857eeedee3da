#include "align/search/alphabets.hpp"

#include <array>

#include <weft/core/error.hpp>

#include "align/files/printable.hpp"
#include "align/input/record_reader.hpp"

namespace gpualign::search {

std::vector<weft::sw::Symbol> encode(std::string_view title, std::string_view letters,
                                     const weft::sw::Scoring& scoring) {
  try {
    return scoring.encode(letters);
  } catch (const weft::Error& error) {
    throw weft::Error("{}: {}", excerpt(first_word(title)), error.what());
  }
}

bool looks_like_dna(std::string_view letters) {
  constexpr std::size_t kMinLetters = 16;
  constexpr std::size_t kLongestPeptide = 49;
  std::array<std::size_t, 256> counts{};
  for (const unsigned char letter : letters) ++counts[letter];
  const auto count_of = [&](std::string_view wanted) {
    std::size_t count = 0;
    for (const unsigned char letter : wanted) count += counts[letter];
    return count;
  };
  const std::size_t total = letters.size();
  const int kinds_of_base =
      (count_of("A") > 0) + (count_of("C") > 0) + (count_of("G") > 0) + (count_of("TU") > 0);
  const bool only_bases = count_of("ACGTUN") == total;
  if (total <= kLongestPeptide) return total >= kMinLetters && only_bases && kinds_of_base == 4;
  const bool mostly_bases = 10 * count_of("ACGTUN") >= 9 * total;
  const bool has_residues = 100 * count_of("EFILPQ") > total;  // no IUPAC base codes
  return (only_bases && kinds_of_base == 3) ||
         (mostly_bases && !has_residues && kinds_of_base == 4);
}

}  // namespace gpualign::search
