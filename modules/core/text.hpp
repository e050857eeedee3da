// What all the readers of users' text need.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// Throws, with the cause, if the file cannot be read.
std::string contents_of(const std::filesystem::path& file);

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

constexpr std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

/// Empty parts count too, but an empty text has none.
std::vector<std::string_view> parts_of(std::string_view text, char separator);

std::string replaced(std::string text, std::string_view old, std::string_view with);

/// Nothing, unless all of the text is a finite number.
std::optional<double> to_number(std::string_view text);

/// Throws, listing the words that `name` can be, unless `word` is one of them.
std::size_t place_among(std::span<const std::string_view> words, std::string_view word,
                        std::string_view name);

}  // namespace weft
