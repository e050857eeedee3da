#include "align/input/frames.hpp"

#include <optional>

namespace gpualign {
namespace {

/// Returns the next line without its LF or CRLF, and removes it from `rest`. The result is empty if
/// the line has no end.
std::string_view take_line(std::string_view& rest) {
  const std::size_t end = rest.find('\n');
  if (end == std::string_view::npos) return rest = rest.substr(rest.size());
  std::string_view line = rest.substr(0, end);
  rest.remove_prefix(end + 1);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

bool ends_with_non_blank(std::string_view line) { return !line.empty() && !is_space(line.back()); }

std::string_view without_trailing_blanks(std::string_view line) {
  while (!line.empty() && is_space(line.back())) line.remove_suffix(1);
  return line;
}

/// The frame of the record that has the line `header` and goes on with `rest`, if it has one.
std::optional<Frame> frame_of(std::string_view text, std::string_view header, std::string_view rest,
                              Framing framing) {
  const std::string_view title = without_trailing_blanks(header.substr(1));
  const std::string_view bases = take_line(rest);
  if (!ends_with_non_blank(bases) || bases.size() > framing.max_bases ||
      bases.front() == framing.marker || title.find('\r') != std::string_view::npos) {
    return std::nullopt;
  }
  std::string_view qualities = bases;
  if (framing.marker == '@') {
    const std::string_view separator = take_line(rest);
    qualities = take_line(rest);
    if (bases.front() == '+' || !separator.starts_with('+') ||
        (separator.size() > 1 && separator.substr(1) != title) ||
        qualities.size() != bases.size() || !ends_with_non_blank(qualities)) {
      return std::nullopt;
    }
  } else if (!rest.starts_with(framing.marker)) {
    return std::nullopt;
  }
  const auto offset = [&](std::string_view part) {
    return static_cast<std::uint32_t>(part.data() - text.data());
  };
  return Frame{offset(header),    static_cast<std::uint32_t>(title.size()),
               offset(bases),     static_cast<std::uint32_t>(bases.size()),
               offset(qualities), offset(rest)};
}

}  // namespace

void find_frames(std::string_view text, Framing framing, std::vector<Frame>& frames) {
  frames.clear();
  if (framing.marker == '\0') return;
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] != framing.marker) {
      at = text.find(framing.marker, at);
      continue;
    }
    std::string_view rest = text.substr(at);
    const std::string_view header = take_line(rest);
    if (header.empty()) return;
    const std::optional<Frame> frame = frame_of(text, header, rest, framing);
    if (frame) frames.push_back(*frame);
    at = frame ? frame->end : text.size() - rest.size();
  }
}

}  // namespace gpualign
