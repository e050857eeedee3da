// Checks and normalises the bytes of sequences, qualities and names, and words the error messages.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gpualign {

enum class Alphabet : bool { dna, protein };

/// Rewrites DNA as upper-case IUPAC codes, with T for U and N for '.'. Protein may have any letter
/// and '*', and is converted to upper case. Returns the offset of the first byte that is not in the
/// alphabet, or the size if there is none. Such bytes are left as they are.
std::size_t normalise(Alphabet alphabet, std::span<char> letters);

/// Returns a message that says why the byte at `offset` is not in the alphabet.
std::string explain_bad_letter(Alphabet alphabet, std::string_view letters, std::size_t offset);

/// The offset of the first byte outside '!' to '~', or the size if there is none. Qualities and
/// names must both lie in that range.
std::size_t find_invisible(std::string_view text);

/// Returns a message if SAM cannot hold `name` or if it starts with one of `reserved_initials`, and
/// nullopt if the name is valid.
std::optional<std::string> name_fault(std::string_view name, std::string_view reserved_initials);

}  // namespace gpualign
