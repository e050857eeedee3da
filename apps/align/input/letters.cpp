#include "align/input/letters.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "align/files/printable.hpp"
#include "align/input/letter_rules.hpp"

namespace gpualign {
namespace {

// Faults are rare. So each check is one pass without a branch, which the compiler vectorises, and
// only a pass that fails is followed by a search.
using namespace letter_rules;

constexpr bool is_letter(Byte byte) { return within(upper_case(byte), 'A', 'Z') != 0; }

/// Whether all bases are A, C, G, T or N, as sequencers write them. Such bases need no rewriting,
/// and this test takes a third of the work of the general one.
bool is_plain_dna(std::span<const char> bases) {
  Byte all_plain = 0xff;
  for (const char base : bases) {
    Byte plain = 0;
    for (const char letter : {'A', 'C', 'G', 'T', 'N'}) plain |= equal(base, letter);
    all_plain &= plain;
  }
  return all_plain != 0;
}

/// Real DNA is nearly all A, C, G, T, N, masked bases (X) and gaps (-). Those letters make up only
/// about a quarter of a protein.
bool looks_like_protein(std::string_view sample) {
  const auto is_common_in_dna = [](char letter) {
    return std::string_view("ACGTNXx-").find(letter) != std::string_view::npos;
  };
  const auto is_residue = [](char letter) {
    return is_letter(letter) || letter == '*' || letter == '-';
  };
  return std::ranges::all_of(sample, is_residue) &&
         2 * std::ranges::count_if(sample, is_common_in_dna) < std::ssize(sample);
}

std::string_view diagnose(char byte, std::string_view otherwise) {
  switch (byte) {
    case '-':
    case '~': return "it looks like an alignment gap; remove the gaps";
    case 'X':
    case 'x': return "write masked bases as N";
    case ';':
    case '#': return "it looks like a comment among the bases";
    case '>':
    case '@': return "it looks like the title of another record";
    case ' ':
    case '\t': return "blanks may only end a line";
    default: return visible(byte) ? otherwise : "it looks like binary data";
  }
}

std::size_t normalise_bases(std::span<char> bases) {
  if (is_plain_dna(bases)) return bases.size();
  Byte all_valid = 0xff;
  for (char& base : bases) {
    all_valid &= valid_base(base);
    base = static_cast<char>(normalised_base(base));
  }
  return all_valid ? bases.size() : std::ranges::find_if_not(bases, nucleotide) - bases.begin();
}

/// Says why the byte at `offset` is not a base, and what the sequence looks like instead.
std::string explain_bad_base(std::string_view bases, std::size_t offset) {
  constexpr std::size_t kSampleLength = 60;
  return fmt::format("{} at position {} is not a base: {}", excerpt(bases.substr(offset, 1)),
                     offset + 1,
                     looks_like_protein(bases.substr(0, kSampleLength))
                         ? "it looks like protein, which needs --protein"
                         : diagnose(bases[offset], "expected an IUPAC code"));
}

}  // namespace

std::size_t normalise(Alphabet alphabet, std::span<char> letters) {
  if (alphabet == Alphabet::dna) return normalise_bases(letters);
  const auto residue = [](Byte byte) -> Byte {
    return within(upper_case(byte), 'A', 'Z') | equal(byte, '*');
  };
  Byte all_valid = 0xff;
  for (char& letter : letters) {
    all_valid &= residue(letter);
    letter = static_cast<char>(letter ^ (within(letter, 'a', 'z') & kCaseBit));
  }
  return all_valid ? letters.size() : std::ranges::find_if_not(letters, residue) - letters.begin();
}

std::string explain_bad_letter(Alphabet alphabet, std::string_view letters, std::size_t offset) {
  if (alphabet == Alphabet::dna) return explain_bad_base(letters, offset);
  return fmt::format("{} at position {} is not a residue: {}", excerpt(letters.substr(offset, 1)),
                     offset + 1, diagnose(letters[offset], "expected a letter or '*'"));
}

std::size_t find_invisible(std::string_view text) {
  Byte all_visible = 0xff;
  for (const char byte : text) all_visible &= visible(byte);
  return all_visible ? text.size() : std::ranges::find_if_not(text, visible) - text.begin();
}

std::optional<std::string> name_fault(std::string_view name, std::string_view reserved_initials) {
  if (name.empty()) return "the name is empty; it must follow the '>' or '@' directly";
  if (const std::size_t offset = find_invisible(name); offset < name.size()) {
    return fmt::format("SAM cannot hold a name with the byte {}", excerpt(name.substr(offset, 1)));
  }
  if (reserved_initials.find(name.front()) != std::string_view::npos) {
    return fmt::format("SAM cannot hold a name that starts with '{}'", name.front());
  }
  return std::nullopt;
}

}  // namespace gpualign
