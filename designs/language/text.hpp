#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft::designs {

/// The text with a `?` for each control character.
std::string printable(std::string_view text);

/// Printable, cut short if it is long, and in single quotes.
std::string quote(std::string_view text);

/// The valid word that this one is likely a slip for, or nothing.
std::string nearest(std::string_view word, const std::vector<std::string>& valid);

/// A hint for someone who wrote `word`: the nearest valid one, or else the first few.
std::string suggest(std::string_view word, const std::vector<std::string>& valid);

}  // namespace weft::designs
