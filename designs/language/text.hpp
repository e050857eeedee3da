#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft::designs {

/// The text with a `?` for each control character.
std::string printable(std::string_view text);

/// Returns the printable text in single quotes, truncated if it is long.
std::string quote(std::string_view text);

/// The valid word that `word` is probably a misspelling of, or an empty string.
std::string nearest(std::string_view word, const std::vector<std::string>& valid);

/// A hint for someone who wrote `word`: the nearest valid word, or else a list of the first few.
std::string suggest(std::string_view word, const std::vector<std::string>& valid);

}  // namespace weft::designs
