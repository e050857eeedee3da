#include "align/files/printable.hpp"

#include <fmt/core.h>

#include <cstddef>

namespace gpualign {
namespace {

/// Enough for the whole name of a read from any common instrument.
constexpr std::size_t kExcerptLength = 80;

constexpr unsigned char kDelete = 0x7f;

std::string escape(std::string_view text, unsigned char highest_kept) {
  std::string escaped;
  for (const unsigned char byte : text) {
    if (byte < ' ' || byte == kDelete || byte > highest_kept) {
      escaped += fmt::format("\\x{:02x}", byte);
    } else {
      escaped += static_cast<char>(byte);
    }
  }
  return escaped;
}

}  // namespace

std::string excerpt(std::string_view text) {
  return fmt::format("'{}{}'", escape(text.substr(0, kExcerptLength), '~'),
                     text.size() > kExcerptLength ? "..." : "");
}

std::string printable_path(std::string_view path) {
  return path.empty() ? "''" : escape(path, 0xff);
}

std::string duration_text(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  if (seconds < 100 * 60) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace gpualign
