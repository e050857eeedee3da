#include <weft/core/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>
#include <sstream>

#include <weft/core/error.hpp>

namespace weft {

std::string contents_of(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::ostringstream text;
  if (stream.peek() != std::ifstream::traits_type::eof()) text << stream.rdbuf();
  if (!stream) throw Error("{}", std::strerror(errno));
  return text.str();
}

std::vector<std::string_view> parts_of(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t begin = 0; !text.empty() && begin <= text.size();) {
    parts.push_back(text.substr(begin, text.find(separator, begin) - begin));
    begin += parts.back().size() + 1;
  }
  return parts;
}

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += with.size()) {
    text.replace(at, old.size(), with);
  }
  return text;
}

std::optional<double> to_number(std::string_view text) {
  double number = 0;
  const auto [end, status] = std::from_chars(text.begin(), text.end(), number);
  if (status != std::errc{} || end != text.end() || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::size_t place_among(std::span<const std::string_view> words, std::string_view word,
                        std::string_view name) {
  const auto found = std::ranges::find(words, word);
  if (found != words.end()) return found - words.begin();
  throw Error("{} cannot be '{}'; it can be {}", name, word, fmt::join(words, ", "));
}

}  // namespace weft
