#include <weft_designs/language/place.hpp>

#include <algorithm>
#include <cctype>

#include <weft_designs/language/text.hpp>
#include <weft_designs/mistake.hpp>

namespace weft::designs {
namespace {

/// How many bytes of a long line are shown on either side of the caret.
constexpr std::size_t kReach = 100;

std::string_view line_before(const Place& place) {
  const std::string_view before = std::string_view(place.source->text).substr(0, place.offset);
  return before.substr(before.rfind('\n') + 1);
}

std::string_view line_from(const Place& place) {
  const std::string_view rest = std::string_view(place.source->text).substr(place.offset);
  return rest.substr(0, rest.find('\n'));
}

bool starts_character(unsigned char byte) { return byte >> 6 != 0b10; }

/// The source line, and under it a caret. Tabs are kept in both, so that the caret lines up.
std::string picture(const Place& place) {
  const std::string_view before = line_before(place);
  const std::string_view after = line_from(place);
  std::string line = before.size() > kReach ? "..." : "";
  line += before.substr(before.size() - std::min(before.size(), kReach));
  std::string margin;
  for (const char byte : line) {
    if (starts_character(byte)) margin += byte == '\t' ? '\t' : ' ';
  }
  line += after.substr(0, kReach);
  std::ranges::replace_if(
      line, [](unsigned char byte) { return byte != '\t' && std::iscntrl(byte) != 0; }, '?');
  return fmt::format("{}{}\n{}^", line, after.size() > kReach ? "..." : "", margin);
}

}  // namespace

std::string Place::text() const {
  const auto line = std::ranges::count(std::string_view(source->text).substr(0, offset), '\n') + 1;
  return fmt::format("{}:{}:{}", printable(source->name), line,
                     std::ranges::count_if(line_before(*this), starts_character) + 1);
}

void fail(const Place& place, std::string_view message, std::string_view hint) {
  if (!place.source) throw Error("{}{}{}", message, hint.empty() ? "" : "; ", hint);
  throw Mistake("{}: {}\n{}{}{}", place.text(), message, picture(place), hint.empty() ? "" : " ",
                hint);
}

}  // namespace weft::designs
