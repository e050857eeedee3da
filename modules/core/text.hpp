// Helpers for parsing text that users supply.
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

/// Splits `text` at each separator. Empty parts are kept, but an empty text has no parts.
std::vector<std::string_view> parts_of(std::string_view text, char separator);

std::string replaced(std::string text, std::string_view old, std::string_view with);

/// Returns nullopt unless the whole text is a finite number.
std::optional<double> to_number(std::string_view text);

/// Returns the index of `word` in `words`. If it is absent, throws an error that lists `words` as
/// the values that the setting `name` can take.
std::size_t place_among(std::span<const std::string_view> words, std::string_view word,
                        std::string_view name);

}  // namespace weft
