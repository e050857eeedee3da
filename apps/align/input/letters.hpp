#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gpualign {

/// Rewrites bases as upper-case IUPAC codes, with T for U and N for '.'. Returns the offset of
/// the first byte that is no base, or the size if there is none. Such bytes are left as they are.
std::size_t normalise_bases(std::span<char> bases);

enum class Alphabet : bool { dna, protein };

/// As `normalise_bases` for DNA. For protein it takes any letter, and '*'.
std::size_t normalise(Alphabet alphabet, std::span<char> letters);

/// Why the byte at `offset` is not of the alphabet.
std::string explain_bad_letter(Alphabet alphabet, std::string_view letters, std::size_t offset);

/// The offset of the first byte outside '!' to '~', or the size if there is none. That is the
/// range of both qualities and names.
std::size_t find_invisible(std::string_view text);

/// Why the byte at `offset` is no base, and what the sequence looks like instead.
std::string explain_bad_base(std::string_view bases, std::size_t offset);

/// Why no field of SAM can hold `name`, or why it may not open with one of `reserved_initials`.
std::optional<std::string> name_fault(std::string_view name, std::string_view reserved_initials);

}  // namespace gpualign
